"""A course's `.olslab-cache/`. What it holds only saves time, so losing it does no harm."""

import gzip
import hashlib
import json
import os
import site
import sys
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import olslab
from olslab.files import replacing

FOLDER = ".olslab-cache"


def recall(root: Path, name: str) -> Any:
    """None, unless this very installation kept it for this very folder, and it is undamaged."""
    try:
        maker, value = json.loads(gzip.decompress(_path(root, name).read_bytes()))
    except (OSError, EOFError, ValueError, TypeError, zlib.error):
        return None
    return value if maker == [installation(), str(root)] else None


def keep(root: Path, name: str, value: Any) -> None:
    text = json.dumps([[installation(), str(root)], value])
    with suppress(OSError), replacing(_path(root, name)) as partial:
        partial.write_bytes(gzip.compress(text.encode(), 1))  # For gzip's checksum.


@cache
def installation() -> str:
    """A digest that changes with any file of olslab, and with any library's version."""
    found: list[object] = [sys.version]
    # Not `sys.path`, which some libraries extend when they are imported.
    extra = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    for place in (*extra, site.getusersitepackages(), *site.getsitepackages()):
        with suppress(OSError):
            found += sorted(name for name in os.listdir(place) if name.endswith("-info"))
    for package in (Path(olslab.__file__).parent, Path(__file__).parent):
        for parent, folders, names in os.walk(package):
            folders[:] = sorted(set(folders) - {"__pycache__"})
            for name in sorted(names):
                with suppress(OSError):
                    own = Path(parent, name).stat()
                    found.append((parent, name, own.st_size, own.st_mtime_ns, own.st_ctime_ns))
    return hashlib.sha256(ascii(found).encode()).hexdigest()


def _path(root: Path, name: str) -> Path:
    return root / FOLDER / f"{name}.json.gz"
