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
from schemeopt.primitives.contents import Store, Term
from schemeopt.primitives.intervals import Interval, IntervalRule
from schemeopt.primitives.kinds import KindRule, Operands
from schemeopt.primitives.types import NOTHING, Type


class Flag(IntFlag):
    NONE = 0

    # --- Effects. The first three are those of Chez Scheme's cp0.
    # Has no effect, given valid arguments.
    DISCARD = 1 << 0
    # Also reads no mutable state and allocates nothing mutable.
    PURE = 1 << 1 | DISCARD
    # Accepts any argument values.
    UNRESTRICTED = 1 << 2
    # Captures the current continuation, for good. Only then may a call return twice.
    CAPTURES = 1 << 3
    # The back end turns it into a call of its first argument, which may do anything.
    CALLS_ARGUMENT = 1 << 4

    # --- The C function.
    # It never fails, so its caller need not record a site.
    INFALLIBLE = 1 << 5
    # It never allocates, so no limit test need come with it.
    NO_ALLOCATION = 1 << 6
    # It is called like a compiled procedure: it may call, capture and collect.
    CONTROL = 1 << 7
    # It tests for fixnums inline. `C_NAME_slowly` does the same work in less code.
    HAS_SLOW_TWIN = 1 << 8

    # --- For the specializer.
    # Only puts its arguments into a new structure.
    CONSTRUCTS = 1 << 9
    # Raises an error as a failed check does. The libraries check their arguments with these.
    FAILS_CHECK = 1 << 10
    # Gives an exact integer if all operands are exact integers, and a real if all are reals.
    CLOSED = 1 << 11

    # --- For type inference and lifting: what becomes of the arguments.
    # Keeps no argument and returns no part of one, so nothing escapes.
    OPAQUE = 1 << 12
    # Only looks into its first argument: it neither changes nor keeps that object, cannot tell it
    # from a copy, and does not return it or a tail of it.
    INSPECTS = 1 << 13
    # Raises a new error object. Only SHOWS_IRRITANTS can get at the arguments after the first.
    MAKES_IRRITANTS = 1 << 14
    # Lets a handler get at the operands of whatever operation failed.
    SHOWS_IRRITANTS = 1 << 15
    # Compares its first argument with other values, as `eq?` or `eqv?` does.
    COMPARES_IDENTITY = 1 << 16
    # Compares its first argument with other values, as `equal?` does.
    COMPARES_CONTENTS = 1 << 17
    # Is an equivalence predicate: true if its two arguments are the same.
    TESTS_SAMENESS = 1 << 18

    # --- For the proof of bounds. These are only for objects whose length never changes.
    # (row container index) tests that the index is not negative and is below the length.
    TESTS_INDEX = 1 << 19
    # (row container) is the container's length.
    GIVES_LENGTH = 1 << 20
    # (row length ...) makes a container of that length.
    TAKES_LENGTH = 1 << 21

    # --- For the back end.
    # It stores its last argument. `C_NAME_immediate` does so with no write barrier.
    HAS_BARRIER = 1 << 30

    # An operation whose result is unused can be dropped, even in safe code.
    REMOVABLE = DISCARD | INFALLIBLE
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
    # Only a host's value can fail it, so an executable leaves it out.
    needs_host: bool = False


class PartialTest(NamedTuple):
    """For a predicate that is true of only some values of a kind, as `integer?` is of flonums."""

    may_accept: Type
    may_refuse: Type


class Allocation(NamedTuple):
    """The object that compiled code makes in line for a row, with a word for each operand."""

    # How many words the object takes besides its operands.
    overhead: int
    # The C name of the header's kind, unless it has no header or the header is computed.
    kind: str | None = None
    tag: str = "SCM_TAG_OBJECT"


class Unboxed(NamedTuple):
    """A row that does generic arithmetic's work on operands of one known kind: see unboxed.py."""

    fast: Primitive
    # Holds of the operands exactly when `fast` gives the right answer.
    guard: Primitive | None = None
    # The guard only rules out overflow, so a result known to be a fixnum needs none.
    overflows: bool = False
    # For an access to a vector: the row for the address that `fast` takes in the vector's place.
    address: Primitive | None = None


class Slot(Enum):
    """The kinds of word that hold values. A store into one kind changes no word of another."""

    CAR = auto()
    CDR = auto()
    ELEMENT = auto()
    FIELD = auto()
    BOX = auto()
    GLOBAL = auto()


# The `demand` of every predicate that tests an index.
INDEX_IN_RANGE = "an index in range"


class CannotFold(Exception):
    """The call would fail, or its result is too big or too uncertain to be a constant."""


@final
@dataclass(slots=True, eq=False, repr=False)
class Primitive:
    """A row. It needs a signature and an implementation; the other fields let passes do better.

    Leaving a fact out is safe, except for the flags that warn of something: CAPTURES,
    CALLS_ARGUMENT, CONTROL, SHOWS_IRRITANTS and the two COMPARES flags.
    """

    # --- The signature.
    name: str
    params: tuple[Type, ...]
    # NOTHING if it never returns.
    result: Type
    flags: Flag = Flag.NONE
    _: KW_ONLY
    optional: tuple[Type, ...] = ()
    rest: Type | None = None

    # --- The implementation, and how a call is lowered to it.
    c_name: str | None = None
    library: str | None = None
    chain: Chain | None = None
    # For a chain: the row that a call with one argument means, as `%negate` for `-`.
    unary: str | None = None
    requires: tuple[Requirement, ...] = ()
    # For `car`, `cdr` and their compositions: the letters between `c` and `r`.
    path: str = ""

    # --- For cp0 and the specializer.
    # Called with constants of the right count and types; may raise CannotFold.
    fold: Callable[..., Datum] | None = None
    # No call fails whose operands are all of this type.
    total_on: Type = NOTHING
    # The operand that changes no result, as 1 for `*`; and the one that decides it alone.
    identity: int | None = None
    absorbing: int | None = None

    # --- What a predicate tests. Several passes use `tests`, and type inference uses the others.
    # It is true of exactly this type.
    tests: Type | None = None
    tests_partly: PartialTest | None = None
    # It is true of the exact integers in this range, and of nothing else.
    tests_range: Interval | None = None
    # It is true if its first argument is "<", "<=", "=", ">=" or ">" its second.
    relation: str | None = None
    # It is true if its one argument is "<", "=" or ">" zero.
    sign: str | None = None
    # How `explain` names what a check with this predicate asks for, as in "checks for a byte".
    demand: str | None = None

    # --- For type inference: the result, if it is a number.
    # The row returns only exact integers, all in this range.
    result_range: Interval | None = None
    # The kinds of number that it usually is, where `result` alone does not suggest them.
    usual_result: Type = NOTHING
    # For arithmetic on one or two operands: the result's kinds, from those of the operands.
    kinds: KindRule | None = None
    # With `kinds`, if exact integers give an exact integer: its range, from those of the operands.
    interval: IntervalRule | None = None
    operands: Operands | None = None

    # --- For type inference and lifting: lists and vectors.
    # See contents.py. The arguments of a row escape unless it has one of these two or is OPAQUE.
    returns: Term | None = None
    stores: Store | None = None
    # The index of an argument whose pairs the result may end in, as 1 for `cons` and 0 for `cdr`.
    shares_tail: int | None = None

    # --- For the back end.
    allocation: Allocation | None = None
    # The one word that it loads, if it is DISCARD, or else stores.
    slot: Slot | None = None
    on_fixnums: Unboxed | None = None
    on_flonums: Unboxed | None = None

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
        """Has the row all of these flags? IntFlag's own `&` is much slower than the integer's."""
        return int.__and__(self.flags, flags) == flags

    def __repr__(self) -> str:
        return f"<primitive {self.name}>"
