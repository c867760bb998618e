"""Syntax objects: data that know their place in the source.

    syntax = Identifier | Literal | Form | VectorForm | Reference

The reader makes them, and so do macros. They compare by identity.
"""

from __future__ import annotations

from typing import NamedTuple, TypeAlias, final

from schemeopt.base.datum import NULL, Datum, Pair, Symbol, Vector, make_list
from schemeopt.base.notation import write_datum
from schemeopt.base.plain import plain
from schemeopt.base.source import CompileError, Position


class UniqueKey:
    """A key that no source text can spell. The expander's `Alias` is the one kind."""

    __slots__ = ()


Key: TypeAlias = str | UniqueKey


@final
@plain
class Identifier:
    """`name` is how it is spelled. `key` is what a binding form binds, and a reference looks up.

    The reader uses the name as the key. An identifier that a macro introduced has a unique key.
    """

    name: str
    key: Key
    position: Position


class Unreadable(NamedTuple):
    """Notation that names no datum here, such as #:key, though its end could be found.

    It may be meant for another system, in a clause of `cond-expand` that is skipped. So it is an
    error only once `to_datum` is asked for its value.
    """

    position: Position
    cause: str


@final
@plain
class Literal:
    value: Datum | Unreadable
    position: Position


@final
@plain
class Form:
    """A list. A dotted one has items, and a `tail` that is not itself a Form."""

    items: list[Syntax]
    tail: Syntax | None
    position: Position
    # What `to_datum` made of it, so that a form which is quoted twice is one object.
    datum: Datum | None = None


@final
@plain
class VectorForm:
    items: list[Syntax]
    position: Position
    datum: Vector | None = None


@final
@plain
class Reference:
    """A use of a datum label, as in #0#. It is the only way in which syntax can be circular.

    Quotation looks through it, and so does evaluation unless that would never end. A pattern
    does not. `target` is None only until the reader has read the labelled datum.
    """

    target: Syntax | None
    position: Position


Syntax: TypeAlias = Identifier | Literal | Form | VectorForm | Reference

_SHOWN_LENGTH = 60


def make_form(items: list[Syntax], tail: Syntax | None, position: Position) -> Syntax:
    """(item ... . tail), with a tail that is a list joined to the items."""
    if tail is not None and not items:
        return tail
    if type(tail) is Form:
        return Form(items + tail.items, tail.tail, position)
    return Form(items, tail, position)


def list_of(syntax: Syntax) -> list[Syntax] | None:
    """The items of a proper list; None for any other syntax."""
    return syntax.items if type(syntax) is Form and syntax.tail is None else None


def head_name(syntax: Syntax) -> str | None:
    """The name that a proper list starts with, if any.

    Declarations such as `import` are recognized by this spelling, and not by a binding.
    """
    items = list_of(syntax)
    return items[0].name if items and type(items[0]) is Identifier else None


def to_datum(syntax: Syntax) -> Datum:
    """The value of (quote syntax): positions and keys are dropped, and sharing is kept.

    A list or vector records its datum before converting its items, so that a reference to it from
    inside finds that datum and closes the cycle.
    """
    if type(syntax) is Identifier:
        return Symbol(syntax.name)
    if type(syntax) is Literal:
        if isinstance(syntax.value, Unreadable):
            raise CompileError(*syntax.value)
        return syntax.value
    if type(syntax) is Reference:
        assert syntax.target is not None
        return to_datum(syntax.target)
    if type(syntax) is VectorForm:
        if syntax.datum is None:
            syntax.datum = Vector([])
            syntax.datum.items = [to_datum(item) for item in syntax.items]
        return syntax.datum
    assert type(syntax) is Form
    if not syntax.items:
        return NULL
    if syntax.datum is None:
        first = syntax.datum = Pair(NULL, NULL)
        first.car = to_datum(syntax.items[0])
        others = [to_datum(item) for item in syntax.items[1:]]
        first.cdr = make_list(others, NULL if syntax.tail is None else to_datum(syntax.tail))
    return syntax.datum


def show(syntax: Syntax) -> str:
    """The text of `syntax` for a message, cut short if it is long."""
    text = write_datum(to_datum(syntax))
    return text if len(text) <= _SHOWN_LENGTH else text[: _SHOWN_LENGTH - 3] + "..."
