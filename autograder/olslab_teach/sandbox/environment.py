"""The environment variables of a runner."""

import os
import sys
from pathlib import Path

from olslab_teach.sandbox import fonts
from olslab_teach.sandbox.limits import MEGABYTE

_SETTINGS = {
    "MPLBACKEND": "agg",
    "NBGRADER_EXECUTION": "autograde",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",  # Or macOS may abort a forked runner.
    "JOBLIB_MULTIPROCESSING": "0",  # With n_jobs, starting the processes would use up the time.
    "LOKY_MAX_CPU_COUNT": "1",
    "PYTHONUTF8": "1",
    # glibc reaches these limits by itself in the end. Until then, each array is mapped afresh.
    "MALLOC_MMAP_THRESHOLD_": str(32 * MEGABYTE),
    "MALLOC_TRIM_THRESHOLD_": str(64 * MEGABYTE),
}
_NEEDED_TO_RUN = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")


def unconfined() -> dict[str, str]:
    return os.environ | _SETTINGS


def confined(scratch: str) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _NEEDED_TO_RUN if name in os.environ},
        **_SETTINGS,
        "HOME": scratch,
        "TMPDIR": scratch,
        "MPLCONFIGDIR": f"{scratch}/{fonts.FOLDER}",
        "USER": "learner",
        # The usual allocators reserve far more addresses than they use, and the limit counts them.
        "ARROW_DEFAULT_MEMORY_POOL": "system",
        "MALLOC_ARENA_MAX": "1",
        "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
        # The grader's own path finds every package. The server drops its other entries.
        "PYTHONPATH": ":".join(entry for entry in sys.path if entry),
    }
