"""Takes the README's pictures from real JupyterLab. Needs Chromium, and `tests` on the path."""

import io
import tempfile
from pathlib import Path

import nbformat
from jupyterlab_driver import jupyterlab, run_all
from PIL import Image
from playwright.sync_api import Locator, Page

from olslab.launch import activate_installation

IMAGES = Path(__file__).parents[1] / "docs/images"
MARGIN = 4

SETUP = """\
import numpy as np
import olslab
from olslab import labs
from olslab.datasets import design_review"""
WRONG_ANSWER = """\
def fit_line(x, y):
    slope = np.cov(x, y)[0, 1] / np.var(x)
    return y.mean() - slope * x.mean(), slope"""
CELLS = {
    "setup": SETUP,
    "lab": "labs.residual_squares()",
    "answer": WRONG_ANSWER,
    "check": 'olslab.check("fit_line")',
    "review": 'olslab.review(design_review.quick_regression(), "minutes", time="date")',
    "end": "",  # The cell that is left selected, so that no picture shows its toolbar.
}


def main() -> None:
    activate_installation()
    IMAGES.mkdir(exist_ok=True)
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(code) for code in CELLS.values()],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(notebook, Path(folder, "pictures.ipynb"))
        with jupyterlab(folder) as lab:
            # Tall enough that nothing scrolls.
            page = lab.open("pictures.ipynb", width=1220, height=5000, device_scale_factor=1.5)
            run_all(page)
            cells = {name: page.locator(".jp-CodeCell").nth(n) for n, name in enumerate(CELLS)}
            code = {name: cell.locator(".jp-InputArea-editor") for name, cell in cells.items()}

            live = cells["lab"].get_by_role("region", name="Lab:")
            _tilt_the_line(page, live)
            _save(page, "lab", live, live)

            verdict = cells["check"].locator(".jp-OutputArea-output", has_text="Not right yet")
            _save(page, "check", code["answer"], verdict)

            review = cells["review"].locator(".olslab-review")
            _save(page, "review", review.locator("header"), review.locator(".plots figure").nth(1))


def _tilt_the_line(page: Page, lab: Locator) -> None:
    """Drag both ends towards the best line, as a learner would."""
    for name, down in (("Left end", 70), ("Right end", -75)):
        handle = lab.locator(f'[data-drag="{name}"]')
        handle.hover()
        x, y, width, height = _box(handle)
        page.mouse.down()
        page.mouse.move(x + width / 2, y + height / 2 + down, steps=5)
        page.mouse.up()
        page.wait_for_function(
            "lab => lab.parentNode.ariaBusy === 'false'", arg=lab.element_handle()
        )


def _box(element: Locator) -> list[float]:
    return element.evaluate(
        "each => { const box = each.getBoundingClientRect();"
        " return [box.x, box.y, box.width, box.height] }"
    )


def _save(page: Page, name: str, first: Locator, last: Locator) -> None:
    """The page from the top of `first` to the bottom of `last`."""
    left, top, width, _ = _box(first)
    _, last_top, _, last_height = _box(last)
    png = page.screenshot(
        clip={
            "x": left - MARGIN,
            "y": top - MARGIN,
            "width": width + 2 * MARGIN,
            "height": last_top + last_height - top + 2 * MARGIN,
        }
    )
    file = IMAGES / f"{name}.png"
    # A palette makes the file a third of the size.
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(file, optimize=True)
    print(f"{file.name}: {file.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
