"""Linux namespaces: a read-only view of Python alone, no network, and no other process.

Landlock would leave gaps that these close: it does not cover chmod, UDP or, on most kernels,
signals, and it cannot cap a folder's size. No maintained pip package wraps these calls.
"""

import ctypes
import os
import platform
import resource
from collections.abc import Iterable, Sequence
from pathlib import Path

SCRATCH = "/olslab-scratch"

_NEW_MOUNTS, _NEW_IPC, _NEW_USER = 0x20000, 0x8000000, 0x10000000
_NEW_PIDS, _NEW_NETWORK, _NEW_HOSTNAME = 0x20000000, 0x40000000, 0x4000000
_BIND, _RECURSIVE, _PRIVATE, _NO_SETUID_OR_DEVICES, _DETACH = 0x1000, 0x4000, 0x40000, 0x6, 0x2
_MOUNT_SETATTR, _AT_CWD, _AT_RECURSIVE, _READ_ONLY_NO_SETUID = 442, -100, 0x8000, 0x3
_KEYCTL, _JOIN_SESSION_KEYRING = {"x86_64": 250, "aarch64": 219}, 1
_NO_NEW_PRIVILEGES, _CAPABILITIES_V3 = 38, 0x20080522
# Any id but 0, which would regain its capabilities by running a program.
_USER_INSIDE = 1000

_libc = ctypes.CDLL(None, use_errno=True)


def enter_namespaces() -> None:
    """Leave the machine's namespaces. The next child is process 1 of the new ones."""
    user, group = os.geteuid(), os.getegid()
    _call("unshare", _NEW_USER | _NEW_MOUNTS | _NEW_PIDS | _NEW_NETWORK | _NEW_IPC | _NEW_HOSTNAME)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{_USER_INSIDE} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{_USER_INSIDE} {group} 1")
    # A nested namespace would hand back the right to mount, and so lift the cap on disk.
    Path("/proc/sys/user/max_user_namespaces").write_text("0")
    if keyctl := _KEYCTL.get(platform.machine()):
        _libc.syscall(keyctl, _JOIN_SESSION_KEYRING, None)  # Drops the instructor's keyring.


def change_root(visible: Iterable[str], hidden: Sequence[str]) -> None:
    """Make the file system hold only `visible`, read-only, with `hidden` folders emptied."""
    _mount(None, "/", None, _RECURSIVE | _PRIVATE)
    # The new root needs a folder to stand on while it is built; nothing below is wanted from /sys.
    root = Path("/sys")
    _mount("tmpfs", root, "tmpfs", 0)
    for path in map(Path, visible):
        inside = root / path.relative_to("/")
        inside.parent.mkdir(parents=True, exist_ok=True)
        inside.mkdir() if path.is_dir() else inside.touch()
        _mount(path, inside, None, _BIND | _RECURSIVE)
        for secret in map(Path, hidden):
            if secret.is_relative_to(path.resolve()):
                covered = inside / secret.relative_to(path.resolve())
                if covered.is_dir():
                    _mount("tmpfs", covered, "tmpfs", 0)
    (root / SCRATCH[1:]).mkdir()
    for alias in (root / "tmp", root / "dev/shm"):
        if not alias.exists():
            alias.symlink_to(SCRATCH)
    flags = (ctypes.c_uint64 * 4)(_READ_ONLY_NO_SETUID)
    size = ctypes.c_size_t(ctypes.sizeof(flags))
    _call("syscall", _MOUNT_SETATTR, _AT_CWD, bytes(root), _AT_RECURSIVE, flags, size)
    os.chdir(root)
    _call("pivot_root", b".", b".")
    _call("umount2", b".", _DETACH)
    os.chdir("/")


def fork_alone(own_pid_namespace: int) -> int:
    """Fork a child that is process 1 of its own namespace: all that it starts dies with it."""
    _call("setns", own_pid_namespace, _NEW_PIDS)
    _call("unshare", _NEW_PIDS)
    return os.fork()


def new_scratch(size: int) -> None:
    """Move into an empty folder that holds `size` bytes, and that no other process sees."""
    _call("unshare", _NEW_MOUNTS | _NEW_IPC)
    _mount("tmpfs", SCRATCH, "tmpfs", _NO_SETUID_OR_DEVICES, f"size={size},nr_inodes=10000")
    os.chdir(SCRATCH)


def give_up_rights(address_space: int, processes: int) -> None:
    """Set the limits, and drop every capability for good."""
    os.setsid()
    for kind, most in (
        (resource.RLIMIT_AS, address_space),
        (resource.RLIMIT_NPROC, processes),
        (resource.RLIMIT_CORE, 0),
    ):
        ceiling = resource.getrlimit(kind)[1]
        most = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
        resource.setrlimit(kind, (most, most))
    _call("prctl", _NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    _call("capset", (ctypes.c_uint32 * 2)(_CAPABILITIES_V3), (ctypes.c_uint32 * 6)())


def _mount(
    source: Path | str | None, target: Path | str, kind: str | None, flags: int, options: str = ""
) -> None:
    names = [os.fsencode(name) if name else None for name in (source, target, kind)]
    _call("mount", *names, ctypes.c_ulong(flags), options.encode())


def _call(function: str, *arguments: object) -> None:
    if getattr(_libc, function)(*arguments) < 0:
        error = ctypes.get_errno()
        raise OSError(error, f"{function}: {os.strerror(error)}")
