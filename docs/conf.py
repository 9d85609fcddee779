"""Sphinx's settings. The lessons run when the docs are built."""

import swarmlearn

project, release = "swarmlearn", swarmlearn.__version__
copyright = "2027, the swarmlearn authors"

extensions = [
    "sphinx.ext.autodoc",
    "sphinx.ext.mathjax",
    "sphinx.ext.napoleon",
    "sphinx.ext.viewcode",
    "sphinx-mathjax-offline",
    "sphinx_gallery.gen_gallery",
]
exclude_patterns = ["_build"]

html_theme = "furo"
html_title = project
html_static_path = ["_static"]

sphinx_gallery_conf = {
    "examples_dirs": "../tutorials",
    "gallery_dirs": "course",
    "filename_pattern": r"\d\d_",
    "ignore_pattern": r"check\.py",
    "within_subsection_order": "FileNameSortKey",
    "ignore_repr_types": r"matplotlib\.",
    "remove_config_comments": True,
    "show_signature": False,
    "write_computation_times": False,
}
