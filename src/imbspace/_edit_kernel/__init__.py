"""The similarity between strings that the SVM and the embedding share."""
