"""Two of the processor's instructions that Numba does not emit by itself, for the SVMs' kernels.

Together they about halve the time of `fit_lanes`. Arrays are contiguous, and indexed as if flat.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from citemesh.learners.svm import LANES

_intrinsic: Any = intrinsic  # Its callers leave out the first argument, unknown to mypy.
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_FOR_READING = [*map(cgutils.int32_t, (0, 3, 1))]  # To be read, soon, and data rather than code.


@_intrinsic
def add_lanes(_: Any, sums: Any, at: Any, factor: Any, terms: Any, start: Any) -> Any:
    """`sums[at:][:LANES] += factor * terms[start:][:LANES]`, for arrays of float32."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> None:
        target = _address(context, builder, sums, given[:2], _VECTOR.as_pointer())
        source = _address(context, builder, terms, given[3:], _VECTOR.as_pointer())
        first = builder.insert_element(_VECTOR(None), given[2], cgutils.int32_t(0))
        factors = builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, LANES)(None))
        product = builder.fmul(factors, builder.load(source, align=4))
        builder.store(builder.fadd(builder.load(target, align=4), product), target, align=4)

    return numba.void(sums, numba.int64, numba.float32, terms, numba.int64), emit


@_intrinsic
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """Start to bring this place of the array into the cache."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> None:
        arguments = [_address(context, builder, array, given, cgutils.voidptr_t), *_FOR_READING]
        kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, arguments)

    return numba.void(array, numba.int64), emit


def _address(context: Any, builder: Any, kind: Any, place: Any, pointer: Any) -> Any:
    array, at = place
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), pointer)
