"""Typed expressions, which know enough of their place to be replaced by simpler ones."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

INT, FLOAT, REAL, BOOL, STRING = "int", "float", "real", "bool", "string"
# A mutable pair of any two values; a record; any value at all; a value that must not be looked at.
CELL, RECORD, ANY, UNIT = "cell", "record", "any", "unit"


@dataclass(frozen=True)
class ListOf:
    item: object


@dataclass(frozen=True)
class VectorOf:
    """Never empty."""

    item: object


@dataclass(frozen=True)
class Function:
    params: tuple
    result: object


@dataclass(frozen=True)
class Values:
    parts: tuple


class Variable(NamedTuple):
    """A call of a `pure` function is inert. Top-level names end in @, for the program's number."""

    name: str
    type: object
    mutable: bool = False
    pure: bool = False


@dataclass(frozen=True)
class Jump:
    """The type of a continuation's variable."""

    takes: object


class Place(NamedTuple):
    """An `inert` expression has no effect, reads nothing mutable and cannot fail, so it may be
    evaluated in any order with its neighbours."""

    scope: tuple
    size: int
    inert: bool = False

    def within(self, *variables):
        return self._replace(scope=(*self.scope, *variables))

    def share(self, ways):
        return self._replace(size=(self.size - 1) // ways)

    def quiet(self):
        return self._replace(inert=True)


@dataclass(frozen=True, eq=False)
class Term:
    """`template` has a {} for each part. Without a type it is only syntax, and must stay."""

    template: str
    parts: tuple = ()
    type: object = None
    place: Place = None

    def __str__(self):
        return self.template.format(*self.parts)

    def walk(self):
        yield self
        for part in self.parts:
            yield from part.walk()

    def replacing(self, old, new):
        if self is old:
            return new
        return replace(self, parts=tuple(part.replacing(old, new) for part in self.parts))

    def names(self):
        return set(re.findall(r"[a-z]+\d+@?", str(self)))


def form(template, *parts):
    return Term(template, parts)


def holes(count):
    return " ".join(["{}"] * count)


def simplest(type_):
    match type_:
        case ListOf():
            return "'()"
        case VectorOf(item):
            return f"(vector {simplest(item)})"
        case Values(parts):
            return f"(values {' '.join(map(simplest, parts))})"
        case Function(params, result):
            return f"(lambda ({' '.join('abcdefgh'[: len(params)])}) {simplest(result)})"
    return {
        FLOAT: "1.5",
        BOOL: "#f",
        STRING: '"a"',
        CELL: "(cons 1 2)",
        RECORD: "(make-point@ 1 2 1.5)",
    }.get(type_, "1")


class Definition(NamedTuple):
    """Some top-level forms, and the names that they define. If `inert`, they do nothing else."""

    names: tuple
    term: Term
    inert: bool = True


@dataclass(frozen=True)
class Program:
    """Prints a line as its definitions run, and another as its body does.

    A `portable` program means the same to Chez Scheme.
    """

    seed: int
    kind: object
    definitions: tuple
    body: Term
    portable: bool

    def text(self, number):
        forms = [str(definition.term) for definition in self.definitions]
        body = self.body
        if self.kind.captures:
            # In a batch it is hidden, or else each program would get a copy of the handlers.
            guarded = "guarded" if self.kind.alone else "(opaque guarded)"
            body = f"({guarded} (lambda () {body}))"
        if self.kind.alone:
            forms += ["(end-line!)", f"(let ((given (opaque 2.5))) {body})"]
        elif self.kind.module:
            # The only call in sight has an argument of another type than the host's.
            forms.append(f"(define (program@ given) (if (not (exact-integer? given)) {body}))")
            forms.append("(program@ 0)")
        else:
            forms.append(f"(define (program@ given) {body})")
        return "\n".join([*forms, "(end-line!)"]).replace("@", f"-{number}")

    def pruned(self):
        """Without the inert definitions that nothing mentions."""
        kept, text = [], str(self.body)
        for definition in reversed(self.definitions):
            if not definition.inert or any(name in text for name in definition.names):
                kept.append(definition)
                text += str(definition.term)
        return replace(self, definitions=tuple(reversed(kept)))
