"""How kernels are compiled and cached."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.extending import overload

Compiled = Callable[..., Any]

# Reference counting is off wherever nothing is allocated: it costs more than a short distance.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def _fingerprint() -> str:
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    settings = repr(numba.config.BOUNDSCHECK).encode()
    return hashlib.sha256(b"".join(sources) + settings).hexdigest()[:12]


_FINGERPRINT = _fingerprint()


def kernel(function: Compiled, allocates: bool = False) -> Compiled:
    """Compile a function that Python calls, and keep the machine code between processes."""
    # numba watches only the function's own file, so the cache entry is named after all of them.
    function.__qualname__ += f"_{_FINGERPRINT}"
    compiled = numba.njit(**_OPTIONS | {"_nrt": allocates})(function)
    with suppress(RuntimeError):  # no folder is writable: compile in each process
        compiled.enable_caching()
    return compiled


def allocating_kernel(function: Compiled) -> Compiled:
    """A :func:`kernel` that creates arrays."""
    return kernel(function, allocates=True)


def inline(function: Compiled) -> Compiled:
    """Compile a function that only kernels call, into its callers."""
    return numba.njit(**_OPTIONS, no_cpython_wrapper=True, forceinline=True)(function)


def chosen_by_type(choose: Callable[..., Compiled]) -> Compiled:
    """Turn a function from argument types to an implementation into one that kernels call."""

    def placeholder(*args: Any) -> Any:
        raise TypeError(f"{choose.__name__} can only be called from a kernel.")

    @overload(placeholder, jit_options=_OPTIONS | {"forceinline": True})
    def implement(*args: Any) -> Compiled:
        chosen = choose(*args)

        def call(*args: Any) -> Any:
            return chosen(*args)

        return call

    return placeholder
