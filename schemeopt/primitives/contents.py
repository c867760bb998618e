"""Where the values that a row returns or stores come from, for its `returns` and `stores`.

A term stands for a set of values, and an integer is the term for the argument at that index.

    append        returns=NewList(Items(0), tail=1)
    vector-set!   stores=Store(2, into=Element(0, at=1))

Type inference believes these terms, and lets no argument of such a row escape. So they must cover
every value that the row returns or stores, though they may cover more.
"""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from schemeopt.base.datum import Datum


class ArgumentOr(NamedTuple):
    """The argument at this index, or the constant `default` if the call omits it."""

    argument: int
    default: Datum


class Car(NamedTuple):
    pair: Term


class Cdr(NamedTuple):
    pair: Term


class Tails(NamedTuple):
    """The list itself, its cdr, the cdr of that, and so on, including whatever it ends in."""

    list: Term


class Items(NamedTuple):
    """The car of any of the list's tails."""

    list: Term


class Element(NamedTuple):
    """The element at the index that the argument `at` gives, or without `at` any element."""

    vector: Term
    at: int | None = None


class Found(NamedTuple):
    """One of the pairs among these values, or #f."""

    among: Term


class NewPair(NamedTuple):
    car: Term
    cdr: Term


class NewList(NamedTuple):
    """Zero or more new pairs that hold `items`, and end in `tail` or else in the empty list."""

    items: Term
    tail: Term | None = None


class NewVector(NamedTuple):
    """A new vector with any of `elements` at any index. Without `elements` it is left unfilled."""

    elements: Term | None = None


class VectorOfArguments(NamedTuple):
    """A new vector that holds each argument at that argument's index."""


class VectorOfAllElements(NamedTuple):
    """A new vector that holds the elements of all the arguments, which are vectors."""


Place: TypeAlias = Car | Cdr | Items | Element
New: TypeAlias = NewPair | NewList | NewVector | VectorOfArguments | VectorOfAllElements
Term: TypeAlias = int | ArgumentOr | Tails | Found | Place | New


class Store(NamedTuple):
    value: Term
    into: Place
