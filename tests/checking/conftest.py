import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import olslab
from olslab.checking.kernel import follow_cells


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    """Runs a cell in IPython, and returns the text that it shows. `restart` gives a new kernel."""
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))

    def restart():
        InteractiveShell.clear_instance()
        InteractiveShell.instance(user_ns={"np": np, "olslab": olslab})
        follow_cells()

    def run(code, may_fail=False):
        with capture_output() as captured:
            result = InteractiveShell.instance().run_cell(code)
        assert may_fail or (result.success and not captured.stderr), captured.stdout
        return "\n".join([captured.stdout, *(own.data["text/plain"] for own in captured.outputs)])

    restart()
    run.restart = restart
    yield run
    InteractiveShell.clear_instance()
