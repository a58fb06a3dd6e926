"""Everything that the lessons import: fitting, data, figures, labs, checks and the review."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from olslab.checking.notebook import check, hint
    from olslab.errors import InputError
    from olslab.least_squares import Fit, fit
    from olslab.reviewing.api import review
    from olslab.reviewing.comparison import compare
    from olslab.reviewing.result import Review

# Imported on first use, so that `import olslab` and `olslab --help` stay quick.
_HOMES = {
    "Fit": "olslab.least_squares",
    "InputError": "olslab.errors",
    "Review": "olslab.reviewing.result",
    "check": "olslab.checking.notebook",
    "compare": "olslab.reviewing.comparison",
    "fit": "olslab.least_squares",
    "hint": "olslab.checking.notebook",
    "review": "olslab.reviewing.api",
}
__all__ = ["Fit", "InputError", "Review", "check", "compare", "fit", "hint", "review"]

# A lesson's first cell imports olslab, and its checks need to know what the later cells did.
if "IPython" in sys.modules:
    import_module("olslab.checking.kernel").follow_cells()


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'olslab' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
