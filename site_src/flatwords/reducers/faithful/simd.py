"""A SIMD type for Numba: sixteen float32 lanes that compiled code holds in registers and works on at once.

Numba vectorises long loops by itself, but not the short ones that score a point's trial positions. LLVM turns
these operations into whatever vector instructions the processor has. They are all exactly rounded, so one
distance worked out twice is the same number twice. Nothing here checks bounds.

With Numba's ordinary arrays in its place, a map of only 140 words takes 22 CPU seconds, against 0.3.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.extending import lower_builtin, models, register_model, type_callable

WIDTH = 16
VECTOR = ir.VectorType(ir.FloatType(), WIDTH)

# Callers leave out an intrinsic's first argument, which Numba's own annotations do not say.
intrinsic: Callable[..., Any] = extending.intrinsic


def aligned_zeros(rows: int, columns: int, first: int = 0) -> np.ndarray:
    """Zeros, at least so many columns wide, laid out so that lanes from column `first` on fill cache lines."""
    columns += -columns % WIDTH
    cells = np.zeros(rows * columns + WIDTH, np.float32)
    skip = -(cells.ctypes.data // cells.itemsize + first) % WIDTH
    return cells[skip : skip + rows * columns].reshape(rows, columns)


class Lanes(types.Type):
    """Numba's type for a vector of WIDTH float32 numbers."""

    def __init__(self) -> None:
        super().__init__(name="Lanes")


LANES = Lanes()


@register_model(Lanes)
class LanesModel(models.PrimitiveModel):
    """Tells Numba to represent the type as an LLVM vector."""

    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, VECTOR)


def _operands(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """Copy each plain number among the arguments into every lane."""
    lane_zero = ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None)
    operands = []
    for kind, value in zip(signature.args, values, strict=True):
        if kind != LANES:
            number = context.cast(builder, value, kind, types.float32)
            first = builder.insert_element(VECTOR(None), number, ir.IntType(32)(0))
            value = builder.shuffle_vector(first, first, lane_zero)
        operands.append(value)
    return operands


def _define_operator(symbol: Callable[..., Any], instruction: str) -> None:
    @type_callable(symbol)
    def result_type(context: Any) -> Any:
        return lambda left, right: LANES if left == LANES else None

    @lower_builtin(symbol, Lanes, Lanes)
    @lower_builtin(symbol, Lanes, types.Number)
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*_operands(context, builder, signature, values))


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, values[0])
    cell = builder.add(builder.mul(values[1], builder.extract_value(table.shape, 1)), values[2])
    return builder.bitcast(builder.gep(table.data, [cell]), VECTOR.as_pointer())


TABLE = types.float32[:, ::1]


@intrinsic
def load(typing: Any, table: Any, row: Any, column: Any) -> Any:
    """table[row, column : column + WIDTH]"""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4, typ=VECTOR)

    return LANES(TABLE, types.intp, types.intp), generate


@intrinsic
def store(typing: Any, table: Any, row: Any, column: Any, lanes: Any) -> Any:
    """table[row, column : column + WIDTH] = lanes"""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[3], _address(context, builder, signature, values), align=4)

    return types.void(TABLE, types.intp, types.intp, LANES), generate


@intrinsic
def if_less(typing: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """np.where(left < right, then, otherwise)"""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b, yes, no = _operands(context, builder, signature, values)
        return builder.select(builder.fcmp_ordered("<", a, b), yes, no)

    return LANES(left, right, then, otherwise), generate
