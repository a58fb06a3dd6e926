"""Starts JupyterLab on a working folder."""

import os
import sysconfig
from pathlib import Path


def activate_installation() -> None:
    """Let child processes find this installation's programs, whether or not it was activated."""
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])


def open_jupyterlab(folder: Path, notebook: Path | None, *, browser: bool) -> None:
    """Serve `folder` until the learner stops JupyterLab."""
    from jupyterlab.labapp import LabApp

    activate_installation()
    # Otherwise a "python3" kernel from another installation, without olslab, can take precedence.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    os.chdir(folder)
    # The address is logged at a higher level, so it still shows.
    options = ["--log-level=ERROR", *["--no-browser"] * (not browser)]
    if notebook:
        options.append(f"--LabApp.default_url=/lab/tree/{notebook.name}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--allow-root")  # Containers often have no other user.
    LabApp.launch_instance(options)
