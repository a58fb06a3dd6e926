"""Text as HTML in which nothing can run or load."""

from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])


def inert_html(markdown: str) -> str:
    """Markdown without its raw HTML, links and images, which all stay as text."""
    return str(_MARKDOWN.render(markdown))


def inert_markdown(markdown: str) -> str:
    """The same as one line of HTML, which formgrader's Markdown and MathJax leave alone."""
    body = inert_html(markdown).replace("\n", "&#10;").replace("$", "&#36;").replace("\\", "&#92;")
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'
