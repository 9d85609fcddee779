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
        # The same as threadpool_limits(1), which is too slow to enter in every generation.
        before = [(library, library.get_num_threads()) for library in _libraries()]
        try:
            for library, _ in before:
                library.set_num_threads(1)
            return method(*positional, **named)
        finally:
            for library, threads in before:
                library.set_num_threads(threads)

    return limited


@functools.cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers
