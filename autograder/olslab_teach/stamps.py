"""Tells whether files have changed, usually without reading them."""

import hashlib
import os
import stat
import sys
import time
from pathlib import Path

_RECENT_SECONDS = 3
"""Some file systems count time in steps of 2 seconds, so a second change may not show in it."""


class Stamps(dict[str, str]):
    """By path, the state of a file or folder, or its absence. Stamp a file before you read it."""

    def add(self, path: Path | str, *, written: bytes | None = None) -> None:
        """For a file that you have just made, give the bytes that you have `written`."""
        if str(path) in self:
            return
        status, is_enough = _status(path)
        if written is not None:
            status += f"#{hashlib.sha256(written).hexdigest()}"
        elif not is_enough:
            status += f"#{_content(path)}"
        self[str(path)] = status

    def add_tree(self, folder: Path | str) -> None:
        """Nothing is read through a link inside it, which could lead anywhere."""
        self.add(folder)
        for entry in _entries(folder):
            if entry.is_symlink():
                self.setdefault(entry.path, _status(entry.path)[0])
            elif entry.is_dir():
                self.add_tree(entry.path)
            else:
                self.add(entry.path)

    def hold(self) -> bool:
        """Whether nothing has changed. A file that is no longer recent will not be read again."""
        for path, stamp in self.items():
            then, _, content = stamp.partition("#")
            status, is_enough = _status(path)
            if status != then or (content and content != _content(path)):
                return False
            if is_enough:
                self[path] = status
        return True


def _status(path: Path | str) -> tuple[str, bool]:
    """What the file system says of it, and whether every later change must show in that."""
    try:
        found = os.stat(path)
    except OSError as error:
        return f"error {error.errno}", True
    status = f"{found.st_ino} {found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"
    if not stat.S_ISREG(found.st_mode):
        return status, not stat.S_ISDIR(found.st_mode)
    # A program can set the time of modification back, but not ctime. Windows has no such time.
    return status, sys.platform != "win32" and found.st_ctime < time.time() - _RECENT_SECONDS


def _content(path: Path | str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return repr(sorted((entry.name, entry.is_symlink()) for entry in _entries(path)))


def _entries(folder: Path | str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []
