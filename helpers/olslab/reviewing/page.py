"""Renders the templates. Every name and value is escaped, so it stays text."""

import functools
import warnings
from typing import TYPE_CHECKING

from olslab.reviewing import wording
from olslab.text import counted

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, **values: object) -> str:
    with warnings.catch_warnings():
        # The reader's browser draws the letters, so it does not matter that matplotlib lacks one.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        return _templates().get_template(template).render(**values)


@functools.cache
def _templates() -> "Environment":
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("olslab.reviewing"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    for format_ in (
        wording.number,
        wording.listed,
        counted,
        wording.r_squared,
        wording.p_value,
    ):
        templates.filters[format_.__name__] = format_
    return templates
