"""Use GPy without its side effects."""

import contextlib
import functools
import warnings
from collections.abc import Iterator
from typing import Any


@functools.cache
def load_gpy() -> Any:
    """Import GPy, which takes seconds, on first use."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import GPy
    return GPy


@contextlib.contextmanager
def one_thread() -> Iterator[None]:
    """Hold linear algebra to one thread, since its rounding changes with their number."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


@functools.cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    load_gpy()  # only libraries that are loaded can be found
    return ThreadpoolController()
