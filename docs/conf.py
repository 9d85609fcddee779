"""Sphinx's settings. The lessons run when the docs are built, unless -D plot_gallery=0."""

import logging
import os
import sys
from pathlib import Path

import swarmlearn

sys.path.insert(0, str(Path(__file__).parent / "_ext"))
os.environ["TQDM_DISABLE"] = "1"  # a page would show every redrawn line of a progress bar
logging.getLogger("GP").setLevel(logging.WARNING)  # the theme turns on all logging, GPy's too

project, release = "swarmlearn", swarmlearn.__version__
copyright = "2027, the swarmlearn authors"

extensions = [
    "sphinx.ext.autodoc",
    "sphinx.ext.mathjax",
    "sphinx.ext.napoleon",
    "sphinx.ext.viewcode",
    "sphinx-mathjax-offline",
    "sphinx_gallery.gen_gallery",
    "course_pages",
    "reference_pages",
]
exclude_patterns = ["_build"]
default_role = "literal"
smartquotes_action = "D"  # dashes only, as quoted words are mostly values to type

autodoc_default_options = {"members": True}
autodoc_inherit_docstrings = False
autodoc_member_order = "bysource"
autodoc_typehints = "none"
maximum_signature_line_length = 80
napoleon_custom_sections = [("Attributes", "params_style")]
napoleon_use_param = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = project
html_static_path = ["_static"]
html_css_files = ["site.css"]
html_copy_source = False

sphinx_gallery_conf = {
    "examples_dirs": "../tutorials",
    "gallery_dirs": "course",
    "filename_pattern": r"\d\d_",
    "ignore_pattern": r"check\.py|^\d\d_\d_",  # exercises are not lessons
    "within_subsection_order": "FileNameSortKey",
    "ignore_repr_types": r"matplotlib\.",
    "remove_config_comments": True,
    "show_signature": False,
    "write_computation_times": False,
}
