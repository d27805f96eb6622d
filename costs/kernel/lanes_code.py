"""Teaches numba the functions of `lanes`, as operations on LLVM's vectors.

Each has a rule that gives the type of its result, and a function that writes its instructions.
Nothing here is about speech, and no reader of the engine needs it.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from costs.kernel import lanes

_FLOAT, _INT32, _INT64 = ir.FloatType(), ir.IntType(32), ir.IntType(64)
_SIGNS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}
# 2 ** x from -0.5 to 0.5, by Taylor's series, with the highest power first.
_POWER_OF_TWO = [math.log(2) ** n / math.factorial(n) for n in range(5, -1, -1)]


class LanesType(types.Type):
    def __init__(self, width: int, dtype: Any = types.float32) -> None:
        self.width, self.dtype = width, dtype
        super().__init__(f"Lanes({width}, {dtype})")


@register_model(LanesType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: LanesType) -> None:
        item = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(item, kind.width))  # type: ignore[no-untyped-call]


class _Call:
    """One call in a kernel, for which instructions are being written."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context, self.builder, self.values = context, builder, values
        self.kinds, self.result = signature.args, signature.return_type
        self.width = _width(self.result, *self.kinds)

    def spread(self, i: int, dtype: Any) -> Any:
        """Return an argument that is lanes as it is, and a plain number in every lane."""
        if isinstance(self.kinds[i], LanesType):
            return self.values[i]
        number = self.context.cast(self.builder, self.values[i], self.kinds[i], dtype)
        empty = ir.VectorType(number.type, self.width)(ir.Undefined)
        first = self.builder.insert_element(empty, number, _INT32(0))
        return self.builder.shuffle_vector(first, first, self.constant(0, _INT32))

    def floats(self, i: int) -> Any:
        """Return an argument as lanes of float32."""
        value, vector = self.spread(i, types.float32), ir.VectorType(_FLOAT, self.width)
        if value.type == vector:
            return value
        is_signed = self.kinds[i].dtype.signed
        return (self.builder.sitofp if is_signed else self.builder.uitofp)(value, vector)

    def constant(self, number: float, item: Any = _FLOAT) -> Any:
        return ir.VectorType(item, self.width)([number] * self.width)

    def llvm(self, name: str, result: Any, *values: Any, fastmath: Any = ()) -> Any:
        """Call one of LLVM's own functions."""
        signature = ir.FunctionType(result, [value.type for value in values])
        function = cgutils.get_or_insert_function(self.builder.module, signature, f"llvm.{name}")
        return self.builder.call(function, values, fastmath=fastmath)

    def address(self, width: int = 0, lane: int = 0) -> Any:
        """Return a pointer to `array[index]`, the first two arguments, to use `width` items."""
        context, builder, (kind, index_kind) = self.context, self.builder, self.kinds[:2]
        array = context.make_array(kind)(context, builder, self.values[0])
        parts = [(self.values[1], index_kind)]
        if hasattr(index_kind, "types"):  # a tuple
            parts = list(
                zip(cgutils.unpack_tuple(builder, self.values[1]), index_kind, strict=True)
            )
        if isinstance(parts[0][1], LanesType):
            parts[0] = builder.extract_element(parts[0][0], _INT32(lane)), parts[0][1].dtype
        index = [context.cast(builder, *part, types.intp) for part in parts]
        if checked := bool(width and context.enable_boundscheck):
            last = [*index[:-1], builder.add(index[-1], index[-1].type(width - 1))]
            cgutils.get_item_pointer(context, builder, kind, array, last, boundscheck=True)
        return cgutils.get_item_pointer(context, builder, kind, array, index, boundscheck=checked)

    def choose(self, sign: str, one: Any, other: Any) -> Any:
        return self.builder.select(self.builder.fcmp_ordered(sign, one, other), one, other)

    def mask_as_number(self) -> Any:
        number = self.builder.bitcast(self.values[0], ir.IntType(self.width))
        return self.builder.zext(number, _INT64) if self.width < 64 else number


def _width(*kinds: Any) -> int:
    """Return the width that all the lanes among some types share, or else 0."""
    widths = {kind.width for kind in kinds if isinstance(kind, LanesType)}
    return widths.pop() if len(widths) == 1 else 0


def _teach(function: Any, typer: Callable[..., Any], write: Callable[[_Call], Any]) -> None:
    """`typer` takes the arguments' types, and gives the result's, or None if they do not fit."""

    def lower(*arguments: Any) -> Any:
        return write(_Call(*arguments))

    type_callable(function)(lambda context: typer)
    if function.__module__ == lanes.__name__:
        lower_builtin(function, types.VarArg(types.Any))(lower)
        return
    one, other = LanesType, types.Number  # Python's own operators keep their other meanings
    for kinds in [(one,), (one, one), (one, other), (other, one)]:
        lower_builtin(function, *kinds)(lower)


def _giving(dtype: Any) -> Callable[..., Any]:
    def typer(one: Any, other: Any) -> Any:
        return LanesType(width, dtype) if (width := _width(one, other)) else None

    return typer


def _alike(values: Any) -> Any:
    return LanesType(values.width) if _width(values) else None


def _of_width(width: Any, dtype: Any = types.float32) -> Any:
    is_constant = isinstance(width, types.IntegerLiteral)
    return LanesType(width.literal_value, dtype) if is_constant else None


def _load_type(array: Any, index: Any, width: Any) -> Any:
    return _of_width(width, array.dtype) if array.layout == "C" else None


def _load(call: _Call) -> Any:
    vector = call.context.get_value_type(call.result)
    pointer = call.builder.bitcast(call.address(call.width), vector.as_pointer())
    return call.builder.load(pointer, align=1, typ=vector)


def _gather_type(array: Any, index: Any) -> Any:
    return LanesType(_width(getattr(index, "types", [index])[0]), array.dtype)


def _gather(call: _Call) -> Any:
    values = call.context.get_value_type(call.result)(ir.Undefined)
    for lane in range(call.width):
        item = call.builder.load(call.address(1, lane))
        values = call.builder.insert_element(values, item, _INT32(lane))
    return values


def _store_type(array: Any, index: Any, values: Any) -> Any:
    fits = array.layout == "C" and array.mutable and array.dtype in (types.float32, types.int32)
    return types.none if fits else None


def _store(call: _Call) -> Any:
    values = call.floats(2)
    if call.kinds[0].dtype == types.int32:
        values = call.builder.fptosi(values, ir.VectorType(_INT32, call.width))
    pointer = call.builder.bitcast(call.address(call.width), values.type.as_pointer())
    call.builder.store(values, pointer, align=1)
    return call.context.get_dummy_value()


def _prefetch(call: _Call) -> Any:
    pointer = call.builder.bitcast(call.address(), cgutils.voidptr_t)
    for_reading, into_every_cache, as_data = _INT32(0), _INT32(3), _INT32(1)
    call.llvm("prefetch.p0", ir.VoidType(), pointer, for_reading, into_every_cache, as_data)
    return call.context.get_dummy_value()


def _arithmetic(name: str) -> Callable[[_Call], Any]:
    return lambda call: getattr(call.builder, name)(call.floats(0), call.floats(1))


def _comparison(sign: str) -> Callable[[_Call], Any]:
    def write(call: _Call) -> Any:
        item, other = (getattr(kind, "dtype", kind) for kind in call.kinds)
        if item == other and item in types.integer_domain:
            compare = call.builder.icmp_signed if item.signed else call.builder.icmp_unsigned
            return compare(sign, call.spread(0, item), call.spread(1, item))
        compare = call.builder.fcmp_unordered if sign == "!=" else call.builder.fcmp_ordered
        return compare(sign, call.floats(0), call.floats(1))

    return write


def _each(name: str) -> Callable[[_Call], Any]:
    return lambda call: call.llvm(f"{name}.v{call.width}f32", (x := call.floats(0)).type, x)


def _exp(call: _Call) -> Any:
    # e ** x is 2 ** (whole + rest), and a float32 holds the whole power in its exponent's bits.
    builder, constant = call.builder, call.constant
    x = call.choose("<", call.choose(">", call.floats(0), constant(-80.0)), constant(80.0))
    power = builder.fmul(x, constant(1 / math.log(2)))
    whole = call.llvm(f"rint.v{call.width}f32", x.type, power)
    rest, series = builder.fsub(power, whole), constant(_POWER_OF_TWO[0])
    for coefficient in _POWER_OF_TWO[1:]:
        series = builder.fadd(builder.fmul(series, rest), constant(coefficient))
    shift = constant(23, _INT32)
    exponent = builder.shl(builder.fptosi(whole, shift.type), shift)
    return builder.bitcast(builder.add(builder.bitcast(series, shift.type), exponent), x.type)


def _total(call: _Call) -> Any:
    name = f"vector.reduce.fadd.v{call.width}f32"
    return call.llvm(name, _FLOAT, _FLOAT(0), call.floats(0), fastmath=["reassoc", "nsz"])


def _lowest(call: _Call) -> Any:
    values, width = call.floats(0), call.width
    while (width := width // 2) >= 1:
        halves = (ir.VectorType(_INT32, width)([*range(i, i + width)]) for i in (0, width))
        values = call.choose("<", *(call.builder.shuffle_vector(values, values, h) for h in halves))
    return call.builder.extract_element(values, _INT32(0))


for _name in ("add", "sub", "mul", "truediv"):
    for _operator in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        _teach(_operator, _giving(types.float32), _arithmetic(f"f{_name.removeprefix('true')}"))
for _sign, _name in _SIGNS.items():
    _teach(getattr(operator, _name), _giving(types.boolean), _comparison(_sign))
_teach(abs, _alike, _each("fabs"))
_teach(lanes.sqrt, _alike, _each("sqrt"))
_teach(lanes.exp, _alike, _exp)
_teach(lanes.load, _load_type, _load)
_teach(lanes.gather, _gather_type, _gather)
_teach(lanes.store, _store_type, _store)
_teach(lanes.prefetch, lambda array, index: types.none, _prefetch)
_teach(lanes.full, lambda width, value: _of_width(width), lambda call: call.floats(1))
_teach(
    lanes.numbered,
    lambda width: _of_width(width),
    lambda call: ir.VectorType(_FLOAT, call.width)([*map(float, range(call.width))]),
)
_teach(
    lanes.where,
    lambda mask, one, other: _alike(mask),
    lambda call: call.builder.select(call.values[0], call.floats(1), call.floats(2)),
)
_teach(lanes.maximum, _giving(types.float32), lambda c: c.choose(">", c.floats(0), c.floats(1)))
_teach(lanes.minimum, _giving(types.float32), lambda c: c.choose("<", c.floats(0), c.floats(1)))
_teach(lanes.total, lambda values: types.float32, _total)
_teach(lanes.lowest, lambda values: types.float32, _lowest)
_teach(lanes.bits, lambda mask: types.int64, _Call.mask_as_number)
_teach(lanes.count, lambda mask: types.int64, lambda c: c.builder.ctpop(c.mask_as_number()))
_teach(
    lanes.first_bit,
    lambda number: types.int64,
    lambda call: call.builder.cttz(call.values[0], cgutils.true_bit),
)
