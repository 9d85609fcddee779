"""Numba's options for a whole loop, and for the parts that are inlined into it."""

from typing import Any

from llvmlite import binding
from numba.core import codegen, compiler

_PLAIN_COUNTS = """
declare void @NRT_MemInfo_call_dtor(ptr)

define void @NRT_incref(ptr %counter) noinline {
    %borrowed = icmp eq ptr %counter, null
    br i1 %borrowed, label %done, label %count
count:
    %old = load i64, ptr %counter
    %new = add i64 %old, 1
    store i64 %new, ptr %counter
    ret void
done:
    ret void
}

define void @NRT_decref(ptr %counter) noinline {
    %borrowed = icmp eq ptr %counter, null
    br i1 %borrowed, label %done, label %count
count:
    %old = load i64, ptr %counter
    %new = sub i64 %old, 1
    store i64 %new, ptr %counter
    %unused = icmp eq i64 %new, 0
    br i1 %unused, label %free, label %done
free:
    call void @NRT_MemInfo_call_dtor(ptr %counter)
    ret void
done:
    ret void
}
"""


class _Part(codegen.JITCodeLibrary):
    """Left unoptimised. Optimising at each level of calls, as Numba does, doubles the wait."""

    def _optimize_final_module(self) -> None:
        pass


class _Whole(codegen.JITCodeLibrary):
    """Counts references to arrays without locks, which stall the vector unit at every step.

    That is safe because a loop is serial, and keeps hold of Python's own lock.
    """

    def _optimize_final_module(self) -> None:
        super()._optimize_final_module()
        self._final_module.link_in(binding.parse_assembly(_PLAIN_COUNTS))
        for name in ("NRT_incref", "NRT_decref"):
            self._final_module.get_function(name).linkage = "internal"


def _options(library: type, **others: bool) -> dict[str, Any]:
    class Pipeline(compiler.Compiler):
        def compile_extra(self, func: Any) -> Any:
            self.state.library = library(self.state.targetctx.codegen(), func.__qualname__)
            self.state.library.enable_object_caching()
            return super().compile_extra(func)

    return {"pipeline_class": Pipeline, "no_cfunc_wrapper": True, **others}


PART = _options(_Part, forceinline=True, no_cpython_wrapper=True)
WHOLE = _options(_Whole)
