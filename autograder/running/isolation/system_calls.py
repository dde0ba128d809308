"""A seccomp filter for the few system calls that namespaces and limits leave uncovered."""

import errno
import socket
from typing import IO

import pyseccomp

_REFUSED = (
    # Memory that belongs to no process, and so escapes the limit.
    *("memfd_create", "memfd_secret", "shmget", "semget", "msgget"),
    # The kernel's key rings, which are inherited from the instructor's session.
    *("add_key", "request_key", "keyctl"),
    # It would make system calls out of this filter's sight.
    "io_uring_setup",
)


def write_seccomp_filter(file: IO[bytes]) -> None:
    refuse = pyseccomp.ERRNO(errno.EPERM)
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.set_attr(pyseccomp.Attr.ACT_BADARCH, refuse)
    for call in _REFUSED:
        rules.add_rule(refuse, call)
    # This family reaches a virtual machine's host from any network namespace. The kernel reads
    # only the low 32 bits of the argument.
    rules.add_rule(
        refuse, "socket", pyseccomp.Arg(0, pyseccomp.MASKED_EQ, 0xFFFFFFFF, socket.AF_VSOCK)
    )
    rules.export_bpf(file)
