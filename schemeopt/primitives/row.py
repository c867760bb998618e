"""What the compiler knows about one primitive.

Every standard procedure is a row, and so is every internal operation (named `%...`). A row
is implemented by a C function, by a Scheme definition, or by both.

The C function takes one tagged `Value` for each of `params` and `optional`; an omitted argument
arrives as SCM_ABSENT. With `rest` and no `chain` it takes `(size_t count, const Value *all)`
instead, and checks every type itself. It returns `bool` if `result` is BOOLEAN, nothing if it
is UNSPECIFIED or NOTHING, and otherwise a `Value`. Before the call, compiled code has tested
the parameters whose type is in INLINE_TESTS, and then `requires`; the rest is up to the function.

The Scheme definition is `$NAME` in the library `(schemeopt internal LIBRARY)`. It serves every use
that `is_direct` refuses, and checks its own arguments. A row without `rest` needs none for use as
a value: linking wraps it in a lambda.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import Enum, IntFlag, auto
from typing import NamedTuple, final

from schemeopt.base.datum import Datum
from schemeopt.primitives.types import Type


class Flag(IntFlag):
    """The first three are cp0's; its `true`, `boolean-valued` and `abort-op` come from `result`."""

    NONE = 0
    # Has no effect, given valid arguments.
    DISCARD = 1
    # Also reads no mutable state and allocates nothing mutable.
    PURE = 2 | DISCARD
    # Accepts any argument values.
    UNRESTRICTED = 4
    # The C function never fails, so its caller need not record a site.
    INFALLIBLE = 8
    # The C function never allocates, so no limit test need come with it.
    NO_ALLOCATION = 16
    # The C function is called like a compiled procedure: it may call, capture and collect.
    CONTROL = 32
    # Keeps no argument and returns no part of one, so flow analysis sees nothing escape.
    OPAQUE = 64

    SIMPLE = INFALLIBLE | NO_ALLOCATION | OPAQUE
    PREDICATE = PURE | UNRESTRICTED | SIMPLE


class Chain(Enum):
    """How a call with two or more arguments becomes calls of a two-argument C function."""

    LEFT = auto()  # (+ a b c) is (+ (+ a b) c)
    RIGHT = auto()  # (append a b c) is (append a (append b c))
    PAIRWISE = auto()  # (< a b c) is both (< a b) and (< b c)


class Requirement(NamedTuple):
    """The row named `predicate` must accept these arguments, or the call fails with `cause`."""

    predicate: str
    arguments: tuple[int, ...]
    cause: str


class CannotFold(Exception):
    """The call would fail, or its result is too big or too uncertain to be a constant."""


@final
@dataclass(slots=True, eq=False, repr=False)
class Primitive:
    name: str
    params: tuple[Type, ...]
    # NOTHING if it never returns.
    result: Type
    flags: Flag = Flag.NONE
    _: KW_ONLY
    optional: tuple[Type, ...] = ()
    rest: Type | None = None
    c_name: str | None = None
    library: str | None = None
    chain: Chain | None = None
    # For a chain: the row that a call with one argument means, as `%negate` for `-`.
    unary: str | None = None
    requires: tuple[Requirement, ...] = ()
    # For a type predicate: it is true of exactly this type.
    tests: Type | None = None
    # Called with constants of the right count and types; may raise CannotFold.
    fold: Callable[..., Datum] | None = None

    def accepts(self, count: int) -> bool:
        extra = count - len(self.params)
        return extra >= 0 and (self.rest is not None or extra <= len(self.optional))

    def param_type(self, index: int) -> Type:
        named = self.params + self.optional
        if index < len(named):
            return named[index]
        assert self.rest is not None
        return self.rest

    def is_direct(self, count: int) -> bool:
        """Can the back end compile a call with this many arguments, with no library's help?"""
        if self.c_name is None or not self.accepts(count):
            return False
        return self.chain is None or count >= 2 or (count == 1 and self.unary is not None)

    def has(self, flags: Flag) -> bool:
        return int.__and__(self.flags, flags) == flags

    def __repr__(self) -> str:
        return f"<primitive {self.name}>"

    def __reduce__(self) -> tuple[Callable[[str], Primitive], tuple[str]]:
        # Rows compare by identity, so a cached library refers to them by name.
        from schemeopt.primitives import primitive

        return primitive, (self.name,)
