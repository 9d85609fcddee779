"""Linear algebra rounds differently on several threads, and worker processes have only one."""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


def on_one_thread(method: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """Make `method` give the same bits however many threads BLAS has."""

    @functools.wraps(method)
    def limited(*positional: Arguments.args, **named: Arguments.kwargs) -> Answer:
        with _blas().limit(limits=1):
            return method(*positional, **named)

    return limited


@functools.cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
