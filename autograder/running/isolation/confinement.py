"""Runs inside bubblewrap: the fork server, giving each worker namespaces of its own.

Bubblewrap can only start a new program, which would pay for every import again. So it shuts the
machine out once, and this keeps each notebook from the fork server and from the next notebook.
"""

import ctypes
import os
import resource
from pathlib import Path

from autograder.running.isolation.quotas import DISK_BYTES, FILES, HOME, OPEN_FILES, TASKS

_NOBODY = 65534
_NO_PRIVILEGES, _NO_PROGRAMS, _RECURSIVE_BIND = 2 | 4, 8, 4096 | 16384  # flags of mount(2)
_PR_SET_DUMPABLE = 4
_CAPABILITY_VERSION = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)  # the standard library has no mount, prctl or capset


def give_up_root() -> None:
    """Root is exempt from the limit on processes, and owns files that others may not read."""
    if os.getuid() == 0:
        os.setgroups([])
        os.setgid(_NOBODY)
        os.setuid(_NOBODY)
        _call("prctl", _PR_SET_DUMPABLE, 1, 0, 0, 0)  # or /proc/self stays root's


def own_a_process_namespace() -> None:
    """Only its owner may return to one, as `fork_confined` must after each worker."""
    _unshare_with_users(os.CLONE_NEWPID)
    if os.fork():
        os.wait()
        os._exit(0)


def fork_confined() -> int:
    """The child is the first process of new namespaces. When it ends, the kernel ends the rest."""
    with Path("/proc/self/ns/pid").open("rb") as ours:
        os.unshare(os.CLONE_NEWPID)
        if child := os.fork():
            os.setns(ours, os.CLONE_NEWPID)
            return child
    _confine()
    return 0


def _unshare_with_users(namespaces: int) -> None:
    user, group = os.getuid(), os.getgid()
    os.unshare(os.CLONE_NEWUSER | namespaces)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{group} {group} 1")


def _confine() -> None:
    os.unshare(os.CLONE_NEWNS)
    _mount("proc", "/proc", _NO_PRIVILEGES | _NO_PROGRAMS, kind="proc")
    # This ends its rights over the fork server.
    _unshare_with_users(os.CLONE_NEWNS | os.CLONE_NEWIPC | os.CLONE_NEWNET)
    # Given this, some libraries read the whole table of mounts on every call, to look for a quota.
    _mount("/dev/null", "/proc/self/cgroup", _RECURSIVE_BIND)
    # In a further namespace, the notebook could mount a disk with no limit.
    Path("/proc/sys/user/max_user_namespaces").write_text("0")
    Path("/proc/self/oom_score_adj").write_text("1000")  # short of memory, spare the grader
    _mount_private_disk()
    for limit, most in ((resource.RLIMIT_NPROC, TASKS), (resource.RLIMIT_NOFILE, OPEN_FILES)):
        hard = resource.getrlimit(limit)[1]
        allowed = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(limit, (allowed, allowed))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    this_process, no_capabilities = (_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    _call("capset", (ctypes.c_uint32 * 2)(*this_process), no_capabilities)


def _mount_private_disk() -> None:
    """One small disk in memory, which serves as the home folder, /tmp and /dev/shm."""
    disk = Path(HOME).parent
    _mount("tmpfs", disk, _NO_PRIVILEGES, "tmpfs", f"size={DISK_BYTES},nr_inodes={FILES}")
    Path(HOME).mkdir()
    for shared in (Path("/tmp"), Path("/dev/shm")):
        own = disk / shared.name
        own.mkdir()
        for shown in shared.iterdir():  # the servers' sockets, and Python if it lives there
            (own / shown.name).mkdir()
            _mount(shown, own / shown.name, _RECURSIVE_BIND)
        _mount(own, shared, _RECURSIVE_BIND)


def _mount(
    source: str | Path, target: str | Path, flags: int, kind: str = "", options: str = ""
) -> None:
    names = map(os.fsencode, (source, target, kind))
    _call("mount", *names, ctypes.c_ulong(flags), options.encode())


def _call(function: str, *arguments: object) -> None:
    if getattr(_libc, function)(*arguments) != 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")


if __name__ == "__main__":
    give_up_root()
    own_a_process_namespace()
    from autograder.running.fork_server import serve_forks  # its imports must not run as root

    serve_forks(fork_confined)
