"""Starts JupyterLab on a working folder."""

import os
import sys
from pathlib import Path


def open_jupyterlab(folder: Path, notebook: Path | None, *, browser: bool) -> None:
    """Serve `folder` until the learner stops JupyterLab."""
    from jupyterlab.labapp import LabApp

    # Terminals and `!` lines should find this installation, whether or not it was activated.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    # Otherwise a "python3" kernel from another installation, without olslab, can take precedence.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    os.chdir(folder)
    options = [] if browser else ["--no-browser"]
    if notebook:
        options.append(f"--LabApp.default_url=/lab/tree/{notebook.name}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--allow-root")  # Containers often have no other user.
    LabApp.launch_instance(options)
