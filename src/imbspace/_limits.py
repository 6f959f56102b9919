"""The stated limits, checked before anything large is allocated."""

import os
import sys
from pathlib import Path

MAX_LENGTH = 200_000
_ALWAYS_FITS = 1 << 24
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class TooLargeError(ValueError, MemoryError):
    """The input, or the output that it asks for, is past a limit."""


def require_memory(n_bytes: float, what: str, advice: str) -> None:
    """Refuse a result that is larger than all the memory this process may use."""
    if n_bytes > _ALWAYS_FITS and n_bytes > (limit := _memory_limit()):
        raise TooLargeError(
            f"{what} would need about {n_bytes / 1e9:,.1f} GB of memory, and this process can "
            f"use {limit / 1e9:,.1f} GB. {advice}"
        )


def _memory_limit() -> int:
    if sys.platform == "win32":  # it never overcommits, so an allocation that is too large fails
        return 1 << 42
    import resource

    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    limits += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    quotas = [Path(name).read_text().strip() for name in _CONTAINER_LIMITS if os.path.exists(name)]
    limits += [int(quota) for quota in quotas if quota.isdigit()]
    return min(limit for limit in limits if limit > 0)
