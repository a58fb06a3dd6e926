"""Time from an input to the new picture, for each lab in real JupyterLab in Chromium.

The peer is the usual way to make a figure interactive: ipywidgets' `interact` redraws a matplotlib
scatter and line. Run `python benchmarks/lab_latency.py` on an idle machine.
"""

import sys
import tempfile
from pathlib import Path

import nbformat
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from jupyterlab_driver import jupyterlab, run_all
from labs.driving import NAMES, InBrowser, notebook

ROUNDS = 40

PEER = """
import ipywidgets, matplotlib.pyplot as plt
from olslab.labs.experiments.shared import SEVEN

@ipywidgets.interact(slope=ipywidgets.IntSlider(1, 0, 100))
def draw(slope):
    plt.scatter(SEVEN.x, SEVEN.y)
    plt.plot(SEVEN.x, 12 + slope * SEVEN.x)
    plt.show()
"""

# The clock starts at the input event, and stops once a frame with the change has been painted.
ARM = """(root, [event, selector]) => {
    const look = () => root.querySelector(selector)?.outerHTML;
    const before = look();
    window.latency = new Promise(resolve => addEventListener(event, ({timeStamp}) => {
        const watch = new MutationObserver(() => {
            if (!look() || look() === before) return;
            watch.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
        });
        watch.observe(root, {subtree: true, childList: true, attributes: true});
    }, {capture: true, once: true}));
}"""

BUTTONS = {"missed_intervals": "Draw 100", "line_up": "New line-up", "adjustment": "New samples"}


def measure(page, root, picture, control, keys):
    """Milliseconds for each of many key presses on `control`."""
    control.scroll_into_view_if_needed()
    control.focus()
    times = []
    for turn in range(ROUNDS):
        root.evaluate(ARM, ["keydown", picture])
        page.keyboard.press(keys[turn % len(keys)])
        times.append(page.evaluate("window.latency"))
    return times


def main():
    with tempfile.TemporaryDirectory() as folder, jupyterlab(folder) as server:
        nbformat.write(notebook(NAMES, PEER), Path(folder) / "labs.ipynb")
        page = server.open("labs.ipynb")
        run_all(page)
        times = {}
        for name in NAMES:
            lab = InBrowser(page, name)
            if name in BUTTONS:
                control, keys = lab.root.get_by_text(BUTTONS[name], exact=True), ["Enter"]
            else:
                control = lab.root.locator("[data-drag], [type=range]").first
                keys = (
                    ["ArrowUp", "ArrowDown"]
                    if name == "residual_squares"
                    else ["ArrowRight", "ArrowLeft"]
                )
            times[name] = measure(page, lab.root, ".picture", control, keys)
        root = page.locator(".widget-interact")
        # Otherwise the notebook may take the arrow keys.
        root.evaluate("peer => peer.dataset.lmSuppressShortcuts = 'true'")
        peer = measure(page, root, "img", root.get_by_role("slider"), ["ArrowRight"])

    print(f"{'':24}{'median ms':>10}{'95 % ms':>10}{'peer / lab':>12}")
    for name, each in (times | {"interact + matplotlib": peer}).items():
        median, slow = np.percentile(each, [50, 95])
        print(f"{name:24}{median:10.0f}{slow:10.0f}{np.median(peer) / median:12.1f}")


if __name__ == "__main__":
    main()
