"""A numba type over LLVM vectors, so that kernels read as Python and run on any processor."""

import operator
from collections.abc import Callable
from ctypes import addressof, c_char
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from .jit import chosen_by_type, inline

_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
REGISTER_BYTES = 64 if "+avx512bw" in _FEATURES else 32

Vec = Any  # what a value of VectorType is called in annotations
_I32, _I64 = ir.IntType(32), ir.IntType(64)


def aligned_zeros(size: int, dtype: Any) -> np.ndarray:
    """Zeros that start on a cache line: a load across two lines costs double."""
    itemsize = np.dtype(dtype).itemsize
    spare = np.zeros(size + 64 // itemsize, dtype)
    start = -addressof(c_char.from_buffer(spare.data)) % 64 // itemsize
    return spare[start : start + size]


class VectorType(types.Type):
    def __init__(self, dtype: Any, lanes: int | None = None) -> None:
        self.dtype = dtype
        self.lanes = lanes or REGISTER_BYTES * 8 // dtype.bitwidth
        self.llvm = ir.VectorType(ir.IntType(dtype.bitwidth), self.lanes)
        super().__init__(f"Vector({dtype} x {self.lanes})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        super().__init__(manager, vector, vector.llvm)


def _primitive(result_type: Callable[..., Any]) -> Callable[..., Any]:
    """Define a kernel function by its result type and ``emit(context, builder, types, *args)``."""

    def define(emit: Callable[..., Any]) -> Any:
        def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            values = cgutils.unpack_tuple(builder, args[0])
            kinds = (signature.return_type, *signature.args[0])
            return emit(context, builder, kinds, *values)

        def typer(_: Any, *args: Any) -> Any:
            args = tuple(map(types.unliteral, args))
            return result_type(*args)(types.StarArgTuple.from_types(args)), codegen

        typer.__name__ = emit.__name__
        return intrinsic(typer)

    return define


def _broadcast(context: Any, builder: Any, vector: VectorType, kind: Any, value: Any) -> Any:
    if isinstance(kind, VectorType):
        return value
    scalar = context.cast(builder, value, kind, vector.dtype)
    first = builder.insert_element(vector.llvm(ir.Undefined), scalar, _I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_I32, vector.lanes)(None))


def _address(context: Any, builder: Any, kind: Any, array: Any, start: Any, count: Any) -> Any:
    """Point at ``array[start]``, honouring NUMBA_BOUNDSCHECK for ``count`` items."""
    view = context.make_array(kind)(context, builder, array)
    if config.BOUNDSCHECK:
        for index in (start, builder.add(start, builder.sub(count, _I64(1)))):
            cgutils.do_boundscheck(context, builder, index, view.nitems)
    return builder.gep(view.data, [start])


def _vector_at(
    context: Any, builder: Any, vector: VectorType, kind: Any, array: Any, start: Any
) -> Any:
    address = _address(context, builder, kind, array, start, _I64(vector.lanes))
    return builder.bitcast(address, vector.llvm.as_pointer())


def _emit_load(context: Any, builder: Any, kinds: Any, array: Any, start: Any, *_: Any) -> Any:
    return builder.load(_vector_at(context, builder, kinds[0], kinds[1], array, start), align=1)


#: ``load(array, start)``: one register of items.
load = _primitive(lambda array, start: VectorType(array.dtype))(_emit_load)
#: ``load_64(array, start)``: 64 items, in as many registers as that takes.
load_64 = _primitive(lambda array, start: VectorType(array.dtype, 64))(_emit_load)
#: ``load_like(array, start, vector)``: as many items as the vector has lanes.
load_like = _primitive(lambda array, start, like: VectorType(array.dtype, like.lanes))(_emit_load)


@_primitive(lambda array, start, count: VectorType(array.dtype, 64))
def load_up_to_64(context: Any, builder: Any, kinds: Any, array: Any, start: Any, n: Any) -> Any:
    """Between 1 and 64 items, then zeros."""
    padded = cgutils.alloca_once_value(builder, kinds[0].llvm(None))
    source = _address(context, builder, kinds[1], array, start, n)
    cgutils.raw_memcpy(builder, padded, source, n, kinds[0].dtype.bitwidth // 8)
    return builder.load(padded)


@_primitive(lambda array, start, vector: types.none)
def store(context: Any, builder: Any, kinds: Any, array: Any, start: Any, vector: Any) -> Any:
    builder.store(vector, _vector_at(context, builder, kinds[3], kinds[1], array, start), align=1)
    return context.get_dummy_value()


@_primitive(lambda array: VectorType(array.dtype))
def zeros_for(context: Any, builder: Any, kinds: Any, array: Any) -> Any:
    """A register of zeros, with the array's item type."""
    return kinds[0].llvm(None)


@_primitive(lambda vector, array: VectorType(array.dtype, vector.lanes))
def cast_for(context: Any, builder: Any, kinds: Any, vector: Any, array: Any) -> Any:
    """The same lanes, with the array's item type."""
    wider = kinds[0].dtype.bitwidth > kinds[1].dtype.bitwidth
    return (builder.zext if wider else builder.trunc)(vector, kinds[0].llvm)


@_primitive(lambda word: VectorType(types.uint8, 64))
def bits_as_lanes(context: Any, builder: Any, kinds: Any, word: Any) -> Any:
    """The 64 bits of a word, each as a byte of 0 or 1."""
    return builder.zext(builder.bitcast(word, ir.VectorType(ir.IntType(1), 64)), kinds[0].llvm)


def _comparison(symbol: str) -> Any:
    def compare(context: Any, builder: Any, kinds: Any, vector: Any, value: Any) -> Any:
        flags = builder.icmp_signed(
            symbol, vector, _broadcast(context, builder, kinds[1], kinds[2], value)
        )
        return builder.zext(builder.bitcast(flags, ir.IntType(kinds[1].lanes)), _I64)

    return _primitive(lambda vector, value: types.uint64)(compare)


#: These compare each lane with a number, and return one bit for each lane.
lanes_equal, lanes_differ, lanes_at_most = map(_comparison, ("==", "!=", "<="))


def _extreme(symbol: str) -> Any:
    def pick(context: Any, builder: Any, kinds: Any, first: Any, second: Any) -> Any:
        return builder.select(builder.icmp_unsigned(symbol, first, second), first, second)

    return _primitive(lambda first, second: first)(pick)


maximum, minimum = map(_extreme, (">", "<"))


@_primitive(lambda value: value if isinstance(value, VectorType) else types.int64)
def popcount(context: Any, builder: Any, kinds: Any, value: Any) -> Any:
    """The number of set bits in a 64-bit word, or in each of a vector's."""
    name = f"v{kinds[0].lanes}i64" if isinstance(kinds[0], VectorType) else "i64"
    return _call(builder, f"llvm.ctpop.{name}", value)


@_primitive(lambda array: types.int64)
def lanes_for(context: Any, builder: Any, kinds: Any, array: Any) -> Any:
    """How many of the array's items fill a register, as a constant."""
    return _I64(VectorType(kinds[1].dtype).lanes)


@intrinsic
def keep_rolled(_: Any) -> Any:
    """Stop LLVM from unrolling the enclosing loop, which is known to be short."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        nothing = ir.InlineAsm(ir.FunctionType(ir.VoidType(), []), "", "", side_effect=True)
        builder.call(nothing, [], attrs=["convergent"])
        return context.get_dummy_value()

    return types.none(), emit


def gate(function: Callable[[Vec, Vec, Vec], Vec]) -> Any:
    """Compile bitwise logic on three inputs. AVX-512 needs one instruction, which LLVM misses."""
    plain, truth_table = inline(function), _I32(function(0xF0, 0xCC, 0xAA) & 0xFF)
    if REGISTER_BYTES < 64:
        return plain

    @_primitive(lambda a, b, c: a)
    def fused(context: Any, builder: Any, kinds: Any, a: Any, b: Any, c: Any) -> Any:
        return _call(builder, "llvm.x86.avx512.pternlog.q.512", a, b, c, truth_table)

    return chosen_by_type(lambda a, b, c: fused if isinstance(a, VectorType) else plain)


def _call(builder: Any, name: str, *args: Any) -> Any:
    signature = ir.FunctionType(args[0].type, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), args)


def _define_operator(function: Any, instruction: str) -> None:
    @type_callable(function)
    def infer(_: Any) -> Any:
        return lambda left, right: left if isinstance(left, VectorType) else None

    @lower_builtin(function, VectorType, VectorType)
    @lower_builtin(function, VectorType, types.Integer)
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        right = _broadcast(context, builder, signature.args[0], signature.args[1], args[1])
        return getattr(builder, instruction)(args[0], right)


for _function, _instruction in [
    (operator.and_, "and_"),
    (operator.or_, "or_"),
    (operator.xor, "xor"),
    (operator.add, "add"),
    (operator.sub, "sub"),
    (operator.lshift, "shl"),
    (operator.rshift, "lshr"),
]:
    _define_operator(_function, _instruction)


@type_callable(operator.invert)
def _infer_invert(_: Any) -> Any:
    return lambda value: value if isinstance(value, VectorType) else None


@lower_builtin(operator.invert, VectorType)
def _emit_invert(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.not_(args[0])
