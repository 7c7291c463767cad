"""Teaching Numba a type for vectors, and operations that are written as LLVM instructions."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 8

BYTE, WORD = ir.IntType(8), ir.IntType(64)
VECTOR = ir.VectorType(WORD, LANES)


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
        super().__init__(manager, kind, VECTOR)


# What an operation can take and give.
a_vector, a_word, an_array = _VectorType(), types.int64, object()


def _define_operator(function: Any, instruction: str, operands: int) -> None:
    """Make the Python operator `function` mean an LLVM instruction on Vectors."""
    one = lambda value: a_vector if value == a_vector else None  # noqa: E731
    two = lambda left, right: a_vector if left == right == a_vector else None  # noqa: E731
    type_callable(function)(lambda _: one if operands == 1 else two)
    lower_builtin(function, *[_VectorType] * operands)(
        lambda _context, builder, _signature, values: getattr(builder, instruction)(*values)
    )


for _function, _instruction in ((operator.or_, "or_"), (operator.and_, "and_")):
    _define_operator(_function, _instruction, 2)
_define_operator(operator.invert, "not_", 1)


class Code:
    """Writes the instructions of one operation."""

    def __init__(self, context: Any, builder: Any, signature: Any) -> None:
        """Write through `builder`, for a call with `signature`."""
        self.context, self.builder, self.signature = context, builder, signature

    def call(self, name: str, *values: Any) -> Any:
        """Call one of LLVM's own functions, whose result has the type of its first argument."""
        kind = ir.FunctionType(values[0].type, [value.type for value in values])
        function = cgutils.get_or_insert_function(self.builder.module, kind, name)
        return self.builder.call(function, values)

    def spread(self, word: Any, lanes: int) -> Any:
        """Make a vector of `lanes` copies of a number of any width."""
        lane = ir.IntType(32)
        first = self.builder.insert_element(ir.VectorType(word.type, lanes)(None), word, lane(0))
        return self.builder.shuffle_vector(first, first, ir.VectorType(lane, lanes)(None))

    def pointer(self, array: Any, index: Any, kind: Any, elements: int) -> Any:
        """Point at a `kind` that takes up `elements` of the first argument, from `index` on."""
        view = self.context.make_array(self.signature.args[0])(self.context, self.builder, array)
        if self.context.enable_boundscheck:
            for end in (index, self.builder.add(index, WORD(elements - 1))):
                # Numba's check lets no index reach the length, and none be negative.
                cgutils.do_boundscheck(self.context, self.builder, end, view.nitems, 0)
        return self.builder.bitcast(self.builder.gep(view.data, [index]), kind.as_pointer())


def operation(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn a function that writes instructions into one that kernels can call."""

    def decorate(write: Callable[..., Any]) -> Any:
        """Register `write`, which takes a Code and then the operation's arguments."""

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            """Write the instructions for one call."""
            value = write(Code(context, builder, signature), *values)
            return context.get_dummy_value() if result is types.void else value

        def typed(*given: Any) -> Any:
            """Give the signature, in which an array keeps the type that it came with."""
            pairs = zip(given, parameters, strict=True)
            return result(
                *[kind if wanted is an_array else wanted for kind, wanted in pairs]
            ), generate

        # Numba counts the parameters, so `*given` will not do.
        by_count = [
            lambda _, a: typed(a),
            lambda _, a, b: typed(a, b),
            lambda _, a, b, c: typed(a, b, c),
            lambda _, a, b, c, d: typed(a, b, c, d),
        ]
        definition = by_count[len(parameters) - 1]
        definition.__name__ = write.__name__
        return intrinsic(definition)

    return decorate


def word_operation(*parameters: Any) -> Callable[[Callable[..., Any]], Callable[..., int]]:
    """Do `operation` for one whose result is a word."""
    return operation(a_word, *parameters)
