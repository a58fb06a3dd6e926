"""`nbgrader_config.py`: the course's own, and those in Jupyter's folders."""

import ast
from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from olslab.errors import InputError

CONFIG_FILE = "nbgrader_config.py"
NEW_CONFIG = '''\
"""nbgrader's settings for this course."""

from pathlib import Path

from olslab_teach.hooks import configure

c = get_config()  # noqa: F821
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "olslab"

# Gives nbgrader's commands and formgrader the cell repair, the sandbox and the feedback pages.
configure(c)

# What one submission may use. These are the defaults.
# c.Sandbox.seconds = 10  # of processor time
# c.Sandbox.memory_mb = 2048
# c.Sandbox.processes = 32
# c.Sandbox.disk_mb = 100
# c.Sandbox.output_characters = 2000
# c.Sandbox.notebook_mb = 50
# c.Sandbox.code_mb = 1

# Late work loses nothing unless you choose a penalty.
# c.LateSubmissionPlugin.penalty_method = "zero"
'''


def config_files(root: Path) -> list[Path]:
    """Every place where nbgrader looks for one. A later file overrides an earlier one."""
    return [folder / CONFIG_FILE for folder in [*map(Path, reversed(jupyter_config_path())), root]]


def load_config(root: Path) -> Config:
    config = Config()
    for path in filter(Path.exists, config_files(root)):
        try:
            config.merge(PyFileConfigLoader(path.name, str(path.parent)).load_config())
        except Exception as error:
            raise InputError(f"{path} does not run: {type(error).__name__}: {error}") from None
    return config


def is_constant(root: Path) -> bool:
    """Whether the files add only fixed values to what `init` writes. Code could read anything."""
    usual = {ast.dump(line) for line in ast.parse(NEW_CONFIG).body}
    try:
        for path in filter(Path.exists, config_files(root)):
            for line in ast.parse(path.read_bytes()).body:
                if ast.dump(line) not in usual:
                    ast.literal_eval(line.value if isinstance(line, ast.Assign | ast.Expr) else "")
    except (SyntaxError, ValueError):
        return False
    return True
