"""Numba's options for a whole loop, and for the parts that are inlined into it."""

from typing import Any

from llvmlite import binding
from numba.core import codegen, compiler

_MEMORY = """
declare void @NRT_MemInfo_call_dtor(ptr)
declare ptr @NRT_MemInfo_alloc_aligned(i64, i32)

define ptr @on_a_cache_line(i64 %size, i32 %alignment) {
    %array = call ptr @NRT_MemInfo_alloc_aligned(i64 %size, i32 64)
    ret ptr %array
}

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
    """Gets arrays that start on a cache line, and counts references to them without locks.

    Locks would stall the vector unit at every step. A loop is serial and keeps hold of Python's
    own lock, so it needs no others.
    """

    def _optimize_final_module(self) -> None:
        super()._optimize_final_module()
        for function in self._final_module.functions:
            if function.name == "NRT_MemInfo_alloc_aligned":
                function.name = "on_a_cache_line"
        self._final_module.link_in(binding.parse_assembly(_MEMORY))
        for name in ("NRT_incref", "NRT_decref", "on_a_cache_line"):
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
