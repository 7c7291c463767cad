"""Machine operations that Numba lacks, written as portable LLVM.

A `Vector` is 512 bits: one register with AVX-512, and two or four on other processors.

    lane      7           1          0
          [511..448] ... [127..64] [63..0]      bit b of an array is bit b % 64 of word b // 64

Every address is checked when NUMBA_BOUNDSCHECK is set, as Numba checks its own indexing.
"""

import operator
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

Words = NDArray[np.int64]
Bytes = NDArray[np.uint8]
Vector = Any  # It exists only inside kernels, where `|`, `&` and `~` work on it.

# Numba compiles a kernel again for each constant that it is called with; this makes one a variable.
as_word = cast(Callable[[Any], int], np.int64)

LANES = 8
VECTOR_BITS = 64 * LANES

_BYTE, _WORD = ir.IntType(8), ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, LANES)
_PAIRS = ir.VectorType(ir.IntType(16), 4 * LANES)  # The same bits, in lanes of two bytes.

# Eight edges, | 64 bytes of ones | a byte of 0 to 7 ones | 63 bytes of zeros |, to load masks from.
_EDGES = b"".join(((1 << VECTOR_BITS + ones) - 1).to_bytes(128, "little") for ones in range(8))


class _VectorType(types.Type):  # type: ignore[misc]
    """Numba's name for eight words in a register."""

    def __init__(self) -> None:
        """Name the type."""
        super().__init__("Vector")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    """Tells Numba that a Vector is LLVM's <8 x i64>."""

    def __init__(self, manager: Any, kind: Any) -> None:
        """Tie the two types together."""
        super().__init__(manager, kind, _VECTOR)


_vector, _int, _array = _VectorType(), types.int64, object()


def _define_operator(function: Any, instruction: str, operands: int) -> None:
    """Make the Python operator `function` mean an LLVM instruction on Vectors."""
    one = lambda value: _vector if value == _vector else None  # noqa: E731
    two = lambda left, right: _vector if left == right == _vector else None  # noqa: E731
    type_callable(function)(lambda _: one if operands == 1 else two)
    lower_builtin(function, *[_VectorType] * operands)(
        lambda _context, builder, _signature, values: getattr(builder, instruction)(*values)
    )


for _function, _instruction in ((operator.or_, "or_"), (operator.and_, "and_")):
    _define_operator(_function, _instruction, 2)
_define_operator(operator.invert, "not_", 1)


class _Code:
    """Writes the instructions of one operation."""

    def __init__(self, context: Any, builder: Any, signature: Any) -> None:
        """Write through `builder`, for a call with `signature`."""
        self.context, self.builder, self.signature = context, builder, signature

    def call(self, name: str, *values: Any) -> Any:
        """Call one of LLVM's own functions, whose result has the type of its first argument."""
        kind = ir.FunctionType(values[0].type, [value.type for value in values])
        function = cgutils.get_or_insert_function(self.builder.module, kind, name)
        return self.builder.call(function, values)

    def spread(self, word: Any) -> Any:
        """Fill 512 bits with copies of a number of any width."""
        lane, lanes = ir.IntType(32), VECTOR_BITS // word.type.width
        first = self.builder.insert_element(ir.VectorType(word.type, lanes)(None), word, lane(0))
        return self.builder.shuffle_vector(first, first, ir.VectorType(lane, lanes)(None))

    def pointer(self, array: Any, index: Any, kind: Any, elements: int) -> Any:
        """Point at a `kind` that takes up `elements` of the first argument, from `index` on."""
        view = self.context.make_array(self.signature.args[0])(self.context, self.builder, array)
        if self.context.enable_boundscheck:
            for end in (index, self.builder.add(index, _WORD(elements - 1))):
                # Numba's check lets no index reach the length, and none be negative.
                cgutils.do_boundscheck(self.context, self.builder, end, view.nitems, 0)
        return self.builder.bitcast(self.builder.gep(view.data, [index]), kind.as_pointer())

    def top_bit(self, word: Any) -> Any:
        """Find the highest set bit of a word that is not zero."""
        return self.builder.xor(self.call("llvm.ctlz.i64", word, cgutils.true_bit), _WORD(63))


def _operation(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn a function that writes instructions into one that kernels can call."""

    def decorate(write: Callable[..., Any]) -> Any:
        """Register `write`, which takes a _Code and then the operation's arguments."""

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            """Write the instructions for one call."""
            value = write(_Code(context, builder, signature), *values)
            return context.get_dummy_value() if result is types.void else value

        def typed(*given: Any) -> Any:
            """Give the signature, in which an array keeps the type that it came with."""
            pairs = zip(given, parameters, strict=True)
            return result(
                *[kind if wanted is _array else wanted for kind, wanted in pairs]
            ), generate

        # Numba counts the parameters, so `*given` will not do.
        by_count = [
            lambda _, a: typed(a),
            lambda _, a, b: typed(a, b),
            lambda _, a, b, c: typed(a, b, c),
        ]
        definition = by_count[len(parameters) - 1]
        definition.__name__ = write.__name__
        return intrinsic(definition)

    return decorate


def _word_operation(*parameters: Any) -> Callable[[Callable[..., Any]], Callable[..., int]]:
    """Do `_operation` for one whose result is a word."""
    return _operation(_int, *parameters)


@_operation(_vector, _array, _int)
def load_vector(code: _Code, words: Any, index: Any) -> Any:
    """Read the eight words from `index` on."""
    return code.builder.load(code.pointer(words, index, _VECTOR, LANES), align=8)


@_operation(types.void, _array, _int, _vector)
def store_vector(code: _Code, words: Any, index: Any, vector: Any) -> None:
    """Write the eight words from `index` on."""
    code.builder.store(vector, code.pointer(words, index, _VECTOR, LANES), align=8)


@_operation(_vector, _array, _int, _int)
def load_window(code: _Code, words: Any, index: Any, bit: Any) -> Any:
    """Read the 512 bits that start `bit` places, which may be negative, past the word `index`."""
    builder = code.builder
    # For the bounds check: these nine words hold the 65 bytes that are read.
    code.pointer(words, builder.add(index, builder.ashr(bit, _WORD(6))), _BYTE, LANES + 1)
    start = builder.gep(code.pointer(words, index, _BYTE, 1), [builder.ashr(bit, _WORD(3))])
    # Two loads a byte apart overlap, so lanes of any width will do. Narrow ones are shifted by
    # one count for all, which without AVX-512 is twice as fast as a count for each.
    low, high = (
        builder.load(builder.bitcast(at, _PAIRS.as_pointer()), align=1)
        for at in (start, builder.gep(start, [_WORD(1)]))
    )
    down = builder.trunc(builder.and_(bit, _WORD(7)), _PAIRS.element)
    up = builder.sub(_PAIRS.element(8), down)
    low, high = builder.lshr(low, code.spread(down)), builder.shl(high, code.spread(up))
    return builder.bitcast(builder.or_(low, high), _VECTOR)


@_operation(_vector, _int)
def every_lane(code: _Code, word: Any) -> Any:
    """Make a vector of eight copies of `word`."""
    return code.spread(word)


@_operation(_vector, _int)
def low_bits(code: _Code, count: Any) -> Any:
    """Make a vector whose lowest `count` bits are set: all of them from 512 up."""
    builder = code.builder
    count = code.call("llvm.smin.i64", count, _WORD(VECTOR_BITS))
    count = code.call("llvm.smax.i64", count, _WORD(0))
    edges = code.context.insert_const_bytes(builder.module, _EDGES, "edges")
    edge = builder.add(builder.shl(builder.and_(count, _WORD(7)), _WORD(7)), _WORD(64))
    start = builder.gep(edges, [builder.sub(edge, builder.lshr(count, _WORD(3)))])
    return builder.load(builder.bitcast(start, _VECTOR.as_pointer()), align=1)


@_word_operation(_vector)
def busy_lanes(code: _Code, vector: Any) -> Any:
    """Return one bit for each lane, set where the lane is not zero."""
    busy = code.builder.icmp_unsigned("!=", vector, _VECTOR(None))
    return code.builder.zext(code.builder.bitcast(busy, ir.IntType(LANES)), _WORD)


@_word_operation(_vector, _int)
def highest_bit(code: _Code, vector: Any, busy: Any) -> Any:
    """Find the highest set bit of a vector, given its `busy_lanes`, which must not be zero."""
    lane = code.top_bit(busy)
    within = code.top_bit(code.builder.extract_element(vector, lane))
    return code.builder.or_(code.builder.shl(lane, _WORD(6)), within)


@_word_operation(_int)
def lowest_bit(code: _Code, word: Any) -> Any:
    """Find the lowest set bit of a word that is not zero."""
    return code.call("llvm.cttz.i64", word, cgutils.true_bit)


@_word_operation(_int)
def count_bits(code: _Code, word: Any) -> Any:
    """Count the set bits of a word."""
    return code.call("llvm.ctpop.i64", word)


@_word_operation(_int, _int)
def shift_down(code: _Code, word: Any, places: Any) -> Any:
    """Shift right, bringing in zeros where `>>` would copy the sign."""
    return code.builder.lshr(word, places)


@_word_operation(_int, _int)
def wrapping_mul(code: _Code, left: Any, right: Any) -> Any:
    """Multiply modulo 2^64. Numba's `*` lets LLVM assume that nothing overflows."""
    return code.builder.mul(left, right)


@_word_operation(_array, _int)
def load_word(code: _Code, data: Any, byte: Any) -> Any:
    """Read eight bytes from any place in a byte array."""
    return code.builder.load(code.pointer(data, byte, _WORD, 8), align=1)


@_operation(types.void, _array, _int, _int)
def store_word(code: _Code, data: Any, byte: Any, word: Any) -> None:
    """Write eight bytes at any place in a byte array."""
    code.builder.store(word, code.pointer(data, byte, _WORD, 8), align=1)


@_word_operation(_int, _int)
def byte_and_mask(code: _Code, first: Any, distance: Any) -> Any:
    """Locate bit `first` - `distance`, which is below 2^27, as | byte: 24 | mask in it: 8 |.

    Numba would work in 64 bits, and so fit half as many of these in a register.
    """
    builder, half = code.builder, ir.IntType(32)
    place = builder.sub(builder.trunc(first, half), builder.trunc(distance, half))
    byte = builder.shl(builder.lshr(place, half(3)), half(8))
    mask = builder.shl(half(1), builder.and_(place, half(7)))
    return builder.zext(builder.or_(byte, mask), _WORD)


@_operation(types.void, _array, _int, _int)
def or_byte(code: _Code, words: Any, byte: Any, mask: Any) -> None:
    """OR `mask` into one byte of an array of words, so that its neighbours need not wait."""
    builder = code.builder
    code.pointer(words, builder.ashr(byte, _WORD(3)), _BYTE, 1)  # For the bounds check.
    place = builder.gep(code.pointer(words, _WORD(0), _BYTE, 1), [byte])
    builder.store(builder.or_(builder.load(place), builder.trunc(mask, _BYTE)), place)


@_word_operation(_array)
def read_flag(code: _Code, words: Any) -> Any:
    """Read the first word afresh, since another thread may have changed it."""
    return code.builder.load_atomic(code.pointer(words, _WORD(0), _WORD, 1), "monotonic", 8)


@intrinsic  # type: ignore[untyped-decorator]
def without_refcount(_: Any, kind: Any) -> Any:
    """Return an array, or a tuple with arrays, that is not reference-counted.

    The counts are atomic and shared between threads, which hot loops cannot afford. Use it only on
    a kernel's own arguments, which its caller keeps alive.
    """

    def strip(context: Any, builder: Any, kind: Any, value: Any) -> Any:
        """Take the owner off every array in `value`."""
        if isinstance(kind, types.Array):
            view = context.make_array(kind)(context, builder, value)
            view.meminfo = view.meminfo.type(None)
            return view._getvalue()
        if isinstance(kind, types.BaseTuple):
            members = zip(kind, cgutils.unpack_tuple(builder, value), strict=True)
            stripped = [strip(context, builder, *member) for member in members]
            return context.make_tuple(builder, kind, stripped)
        return value

    return kind(kind), lambda context, builder, _, values: strip(context, builder, kind, values[0])
