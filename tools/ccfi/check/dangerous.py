"""The functions of the base system that run commands, change mappings or set all
registers."""
# SPDX-License-Identifier: GPL-3.0-or-later

import functools
from collections.abc import Iterable
from dataclasses import dataclass

from ccfi.check.modules import Module
from ccfi.check.space import KEPT_LIBRARIES
from ccfi.check.symbols import STT_FUNC, STT_GNU_IFUNC, Symbol, static_symbols

# libccfi/loose/base.c has the same list.
PREFIXES = tuple(
    b"system popen IO_proc_open exec fexecve posix_spawn pidfd_spawn wordexp rcmd rexec"
    b" syscall clone ptrace prctl arch_prctl mprotect pkey_ mmap mremap munmap madvise"
    b" remap_file_ shmat personality dlopen dlmopen setcontext swapcontext makecontext"
    b" longjmp siglongjmp libc_start_main".split()
)


@dataclass(frozen=True)
class Danger:
    """Its fields are those of the JSON output."""

    name: str
    module: str
    why: str


def dangerous_p(name: bytes) -> bool:
    return name.startswith(b"_dl_") or name.lstrip(b"_").startswith(PREFIXES)


def dangerous_among(symbols: Iterable[Symbol]) -> dict[int, bytes]:
    """Any alias may give one away.  Name it by its plainest."""
    found = [
        (each.name.startswith(b"_"), len(each.name), each.name, each.address)
        for each in symbols
        if each.address
        and each.type in (STT_FUNC, STT_GNU_IFUNC)
        and dangerous_p(each.name)
    ]
    return {address: name for _, _, name, address in sorted(found, reverse=True)}


@functools.lru_cache(KEPT_LIBRARIES)
def dangerous_in(module: Module) -> dict[int, bytes]:
    return dangerous_among(module.symbols)


def linked_dangers(module: Module) -> dict[int, bytes]:
    """A program may have such a function, or a PLT entry that stands for one."""
    if not module.elf.has_runtime_inside:
        return dangerous_among(each for each in module.symbols if not each.defined)
    # The prefixes are for what a shared libc exports, and fit many of its internals.
    return dangerous_among(
        each
        for each in static_symbols(module.image)
        if each.address in module.code.outside_own_code
        and not (each.local or each.name.startswith(b"_dl_"))
    )
