"""The frame in real JupyterLab: keys, patching, themes, and life without a kernel."""

import nbformat
import pytest
from jupyterlab_driver import command, jupyterlab, run_all, set_theme, wait_for_kernel
from labs.driving import InBrowser, notebook
from playwright.sync_api import expect

pytestmark = pytest.mark.browser
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("labs")


@pytest.fixture(scope="module")
def server(folder):
    # Cells leave the page when out of sight: the hardest case for a lab that must find its still.
    windowed = {"@jupyterlab/notebook-extension/tracker": {"windowingMode": "full"}}
    with jupyterlab(folder, settings=windowed) as server:
        yield server


@pytest.fixture
def run(server, folder, request):
    pages = []

    def open_and_run(name, *more_cells, **options):
        file = folder / f"{request.node.name}.ipynb"
        nbformat.write(notebook([name], *more_cells), file)
        pages.append(server.open(file.name, **options))
        run_all(pages[0])
        return InBrowser(pages[0], name), file

    yield open_and_run
    pages[0].close()


def active_cell(page):
    return page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex")


def still(page):
    return page.locator("olslab-lab img")


def test_the_keyboard_alone_works_a_lab_and_shift_enter_moves_on(run):
    lab, _ = run("ruler", "1 + 1")
    keys = lab.page.keyboard
    lab.press("Reset")
    for key in ["Tab", "Tab", "Space", "Tab", "Tab", "ArrowDown", "ArrowDown", "ArrowRight"]:
        keys.press(key)
    lab.settle()
    # B has gone from (6, 30) to (6.5, 28), and A is still at (2, 14).
    assert lab["Slope b₁"] == 3.11
    assert lab["Above the least SSE"] > 0
    expect(lab.handle("B")).to_be_focused()
    assert active_cell(lab.page) == 1
    keys.press("Shift+Enter")
    lab.page.wait_for_function("jupyterapp.shell.currentWidget.content.activeCellIndex === 2")


def test_a_slider_takes_keys_and_is_reset(run):
    lab, _ = run("rising_correlation")
    slider = lab.root.get_by_role("slider", name="Correlation")
    slider.click()
    for key in ["End", "ArrowDown", "ArrowLeft", "ArrowLeft"]:
        lab.page.keyboard.press(key)
    lab.settle()
    assert lab["VIF"] == 50.3
    lab.press("Reset")
    assert (slider.input_value(), lab["VIF"]) == ("0", 1)


def test_a_drag_patches_the_picture_and_nothing_jumps(run):
    lab, _ = run("dragged_outlier")
    lab.root.evaluate(
        """lab => {
            window.replaced = 0;
            new MutationObserver(changes => changes.forEach(change => {
                window.replaced += [...change.removedNodes].filter(node => node.tagName).length;
            })).observe(lab, {childList: true, subtree: true});
        }"""
    )
    height = lab.root.bounding_box()["height"]
    lab.drag("The delivery", 30, 20)
    assert lab["Cook's distance"] > 1
    assert lab.page.evaluate("window.replaced") == 0
    assert lab.root.bounding_box()["height"] == height
    lab.page.mouse.click(*lab.on_screen("The delivery", 5, 90))
    lab.settle()
    assert lab["Rank by size"] == 1


def test_a_lab_follows_the_theme(run):
    lab, _ = run("ruler")
    for theme, paper, ink in [
        ("Dark", "17, 17, 17", "255, 255, 255"),
        ("Light", "255, 255, 255", "0, 0, 0"),
    ]:
        set_theme(lab.page, theme)
        expect(lab.root).to_have_css("background-color", f"rgb({paper})")
        expect(lab.root).to_have_css("color", f"rgb({ink})")


def test_a_reload_keeps_the_lab_and_a_restart_brings_back_the_still(run):
    lab, _ = run("ruler")
    page = lab.page
    lab.nudge("B", 0, 4)
    command(page, "docmanager:save")
    page.reload()
    wait_for_kernel(page)
    assert lab["Slope b₁"] == 5
    lab.nudge("B", 0, 4)
    assert lab["Slope b₁"] == 6

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(still(page)).to_be_visible()
    expect(lab.root).to_have_count(0)
    wait_for_kernel(page)
    run_all(page)
    lab.nudge("B", 0, -4)
    assert lab["Slope b₁"] == 3


@pytest.mark.parametrize("trusted", [True, False])
def test_a_saved_notebook_is_small_and_reopens_with_the_still(run, server, trusted):
    lab, file = run("ruler")
    lab.drag("A", 1, 15)
    command(lab.page, "docmanager:save")
    saved = file.read_text(encoding="utf-8")
    assert len(saved) < 80_000
    assert "vnd.jupyter.widget" not in saved

    copy = file.with_stem(f"copy_{trusted}")
    copy.write_text(
        saved if trusted else saved.replace("import labs", "import labs "), encoding="utf-8"
    )
    page = server.open(copy.name)
    expect(page.get_by_alt_text("A ruler against least squares.")).to_be_visible()
    assert page.locator("olslab-lab").count() == trusted
    assert "Error" not in page.locator(".jp-Notebook").inner_text()
    page.close()


def test_a_lab_that_ran_out_of_sight_is_live_when_scrolled_to(run):
    lab, _ = run("ruler", *["pass"] * 80, "labs.sse_bowl()")
    for cell, name, button in [(82, "sse_bowl", "Go to the bottom"), (1, "ruler", "Reset")]:
        lab.page.evaluate(f"jupyterapp.shell.currentWidget.content.scrollToItem({cell})")
        seen = InBrowser(lab.page, name)
        seen.press(button)
        assert seen["Slope b₁"] == {"sse_bowl": 3.29, "ruler": 4}[name]


def test_the_plain_widget_works_too(run):
    lab, _ = run("ruler", "labs.sse_bowl().widget", height=1600)
    bowl = InBrowser(lab.page, "sse_bowl")
    bowl.press("Go to the bottom")
    assert bowl["SSE"] == 108.6
