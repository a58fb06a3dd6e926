"""Sphinx's settings. `python -m website` copies this folder, and adds the lessons and the docs."""

import re
from importlib.metadata import version as installed_version
from typing import Any

from sphinx.application import Sphinx

project = "olslab"
release = installed_version("olslab")
language = "en"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx_copybutton"]
exclude_patterns = ["_files"]
smartquotes = False  # Otherwise an option's "--" becomes a dash.

nb_execution_mode = "off"  # They come already run.
nb_output_stderr = "remove"  # A warning names the files of the machine that built the site.
nb_merge_streams = True
myst_enable_extensions = ["dollarmath", "strikethrough"]
myst_dmath_double_inline = True
myst_heading_anchors = 4

mathjax_path = "mathjax/tex-svg-full.js"
# The menu's speech options would fetch from another host.
mathjax3_config = {"options": {"enableMenu": False}}

default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_default_options = {"members": True, "no-value": True}
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = "olslab"
html_favicon = "_static/icon.svg"
html_logo = "_static/icon.svg"
html_static_path = ["_static"]
html_extra_path = ["_files"]
html_css_files = ["site.css"]
html_copy_source = False
html_show_copyright = False
html_domain_indices = False
pygments_style = "a11y-light"
pygments_dark_style = "github-dark"
html_theme_options = {
    "top_of_page_buttons": [],
    "light_css_variables": {
        f"color-brand-{part}": "#00669f" for part in ("primary", "content", "visited")
    },
    "dark_css_variables": {
        f"color-brand-{part}": "#56b4e9" for part in ("primary", "content", "visited")
    },
}


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-docstring", _keep_bars)


def _keep_bars(*event: Any) -> None:
    """In a docstring |b| is an absolute value, and not reStructuredText's substitution."""
    lines = event[-1]
    lines[:] = [re.sub(r"(`[^`]*`)|\|", lambda found: found[1] or r"\|", line) for line in lines]
