"""Real JupyterLab in Chromium, for browser tests, benchmarks and screenshots.

Not named `jupyterlab`, which would hide the real package from every test.

    with jupyterlab(folder) as lab:
        page = lab.open("lesson.ipynb")
        run_all(page)
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import Browser, sync_playwright

PATIENCE = 120  # seconds

_SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false"},
    # Otherwise cells that are out of sight are missing from the page.
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
}


@dataclass
class JupyterLab:
    url: str
    token: str
    browser: Browser

    def open(self, notebook, *, width=1280, height=900, **page_options):
        """A new page that shows `notebook`, a path within the folder, with its kernel ready."""
        page = self.browser.new_page(viewport={"width": width, "height": height}, **page_options)
        page.set_default_timeout(PATIENCE * 1000)
        workspace = secrets.token_hex(4)
        page.goto(
            f"{self.url}lab/workspaces/{workspace}/tree/{quote(str(notebook))}?token={self.token}"
        )
        wait_for_kernel(page)
        return page


def wait_for_kernel(page):
    page.wait_for_function(
        """() => {
            const context = window.jupyterapp?.shell.currentWidget?.sessionContext;
            return context?.isReady && context.session?.kernel?.status === "idle"
                && !document.querySelector("#jupyterlab-splash");
        }"""
    )


def command(page, name, **arguments):
    """Run a JupyterLab command, such as "docmanager:save", and wait until it is done."""
    page.evaluate(
        "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }",
        [name, arguments],
    )


def run_all(page):
    command(page, "notebook:run-all-cells")


def set_theme(page, theme):
    """`theme` is "Light" or "Dark". It holds for every page of this server."""
    command(page, "apputils:change-theme", theme=f"JupyterLab {theme}")
    page.wait_for_selector(f"body[data-jp-theme-name='JupyterLab {theme}']", state="attached")
    page.wait_for_selector("#jupyterlab-splash", state="detached")


@contextmanager
def chromium():
    """The Chromium on PATH, or else Playwright's own."""
    with sync_playwright() as playwright:
        found = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=found)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def jupyterlab(folder, *, env=None, settings=None):
    """Serve `folder` on loopback, apart from the user's own Jupyter, and start a browser.

    `env` adds to the server's environment; `settings` maps "package/plugin" to its settings.
    """
    with tempfile.TemporaryDirectory() as temporary:
        home = Path(temporary)
        for plugin, values in (_SETTINGS | (settings or {})).items():
            file = home / "config/lab/user-settings" / f"{plugin}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values), encoding="utf-8")
        token = secrets.token_hex(16)
        own = {
            "JUPYTER_CONFIG_DIR": str(home / "config"),
            "JUPYTER_DATA_DIR": str(home / "data"),
            "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
            "IPYTHONDIR": str(home / "ipython"),
            "JUPYTER_TOKEN": token,
        }
        options = [
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            "--port=0",
            "--expose-app-in-browser",
            "--LabApp.news_url=None",
            "--LabApp.extension_manager=readonly",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]
        with (home / "server.log").open("wb") as log:
            server = subprocess.Popen(
                [sys.executable, "-m", "jupyterlab", *options],
                cwd=folder,
                env=os.environ | own | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        try:
            url = _address(server, home)
            with chromium() as browser:
                yield JupyterLab(url, token, browser)
        finally:
            server.terminate()
            server.wait(PATIENCE)


def _address(server, home):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        for file in (home / "runtime").glob("jpserver-*.json"):
            if (text := file.read_text(encoding="utf-8")).endswith("}"):
                return json.loads(text)["url"]
        time.sleep(0.1)
    log = (home / "server.log").read_text(encoding="utf-8")
    raise RuntimeError(f"JupyterLab did not start:\n{log}")
