"""Users' X and y on the way in, and the same kind of container on the way out."""
