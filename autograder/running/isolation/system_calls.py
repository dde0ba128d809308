"""A seccomp filter for the few system calls that namespaces and limits leave uncovered."""

import errno
import platform
import struct

# By call: its number on x86_64 and on aarch64.
_REFUSED = {
    # Memory that belongs to no process, and so escapes the limit.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    # The kernel's key rings, which are inherited from the instructor's session.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # It would make system calls out of this filter's sight.
    "io_uring_setup": (425, 425),
}
_SOCKET = (41, 198)
_AF_VSOCK = 40  # reaches a virtual machine's host from any network namespace
_ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
_X32_CALLS = 0x40000000
MACHINES = tuple(_ARCHITECTURES)

# Classic BPF over struct seccomp_data; see seccomp(2).
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _REFUSE = 0x7FFF0000, 0x00050000 | errno.EPERM


def seccomp_filter() -> bytes:
    column = MACHINES.index(platform.machine())
    refuse = (_RETURN, 0, 0, _REFUSE)
    # Each step is: operation, steps to skip if true, steps to skip if false, operand.
    steps = [(_LOAD, 0, 0, _ARCHITECTURE)]
    steps += [(_IF_EQUAL, 1, 0, _ARCHITECTURES[platform.machine()]), refuse]
    steps += [(_LOAD, 0, 0, _NUMBER), (_IF_AT_LEAST, 0, 1, _X32_CALLS), refuse]
    for numbers in _REFUSED.values():
        steps += [(_IF_EQUAL, 0, 1, numbers[column]), refuse]
    steps += [(_IF_EQUAL, 0, 3, _SOCKET[column]), (_LOAD, 0, 0, _FIRST_ARGUMENT)]
    steps += [(_IF_EQUAL, 0, 1, _AF_VSOCK), refuse, (_RETURN, 0, 0, _ALLOW)]
    return b"".join(struct.pack("HBBI", *step) for step in steps)
