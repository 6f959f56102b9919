project = "imbspace"
copyright = "The imbspace developers"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["_build", "results/*.md"]
myst_heading_anchors = 3
autodoc_typehints = "none"
autodoc_member_order = "bysource"
napoleon_use_ivar = True
html_theme = "furo"
autodoc_default_options = {
    "members": True,
    "inherited-members": "BaseEstimator,BaseSampler,TransformerMixin,ClassifierMixin,tuple",
    # scikit-learn adds these, and their text links into its own manual.
    "exclude-members": "get_metadata_routing,set_output,set_score_request",
}
