"""Checks the links of the finished pages. Sphinx does not see those in raw HTML or in outputs."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup


def link_faults(site: Path) -> list[str]:
    """Every link that leads nowhere, and everything that a page loads from another host."""
    site = site.resolve()
    pages = {
        path: BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        for path in sorted(site.rglob("*.html"))
    }
    anchors = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    faults = []
    for path, page in pages.items():
        for tag in page.select("[href], [src]"):
            address = str(tag.get("href") or tag.get("src") or "")
            url = urlsplit(address)
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            if url.netloc:
                fault = "" if tag.name == "a" else "is loaded from another host"
            elif url.scheme in ("data", "mailto"):
                fault = ""
            elif not (target.is_relative_to(site) and target.is_file()):
                fault = "is not a file of the site"
            elif url.fragment and unquote(url.fragment) not in anchors.get(target, ()):
                fault = "names no place on its page"
            else:
                fault = ""
            if fault:
                faults.append(f"{path.relative_to(site).as_posix()}: {address} {fault}")
    return faults
