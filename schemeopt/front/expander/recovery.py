"""Going on after a fault, so that one build reports many.

The expander logs a faulty form and carries on without it. That must not cause false faults, so:

- The names that a faulty form may have defined are excused: their uses are not reported.
- An unbound name is reported once in each program or library.
- The operands of an unbound name are skipped if it may be syntax, since they may not be code.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from schemeopt.base.source import CompileError
from schemeopt.front.expander.environment import Environment
from schemeopt.front.expander.faults import Fatal
from schemeopt.front.reader.syntax import Form, Identifier, Syntax, VectorForm

MAX_FAULTS = 20

# Patterns for the names of unknown forms, which follow the same customs in every Scheme.
_DEFINES_ONE = r"def"
_DEFINES_MANY = r"(def.*)?(struct|record|class|module|library)|def.*(values|type)"
_BINDS = r"def|let|with-|do-|for[*/]|.*-(let|lambda|case|bind)\*?$"


class Abandoned(Exception):
    """The code of a program or library cannot be expanded, for a cause that has been logged."""


class Stopped(Exception):
    """The build gives up looking for faults."""


class Advice(NamedTuple):
    """What is known about an unbound name."""

    notes: list[str]
    # The name that was probably meant, which may be the same one if it only lacks an import.
    meant: str | None = None
    # Whether it is meant as syntax; None if that is unknown.
    is_syntax: bool | None = None


class Unbound(CompileError):
    """The fault `error`, that `name` has no meaning in the program or library `home`."""

    def __init__(self, error: CompileError, name: str, home: Environment, advice: Advice) -> None:
        super().__init__(error.position, error.cause, error.notes)
        self.name = name
        self.home = home
        self.advice = advice

    def may_be_syntax(self, use: Form) -> bool:
        """Without advice, judge by the name, and by operands such as ((x 1)) and ()."""
        if self.advice.is_syntax is not None:
            return self.advice.is_syntax
        lists = [item.items for item in use.items[1:] if type(item) is Form]
        has_bindings = any(not items or type(items[0]) is Form for items in lists)
        return has_bindings or bool(re.match(f"{_BINDS}|{_DEFINES_MANY}", self.name))


class FaultLog:
    """The faults of one build. Unless it is `collecting`, it raises each at once."""

    def __init__(self) -> None:
        self.collecting = False
        self.errors: list[CompileError] = []
        # The last fault that was added, even if it was a repeat.
        self.latest: CompileError | None = None
        self._excused: set[str] = set()
        # The names of record types whose procedures, such as make-point, are excused too.
        self._excused_types: set[str] = set()

    def add(self, error: CompileError) -> None:
        if not self.collecting:
            raise error
        self.latest = error
        if isinstance(error, Unbound) and self.is_excused(error.name):
            return
        if not any(_is_repeat(error, earlier) for earlier in self.errors):
            self.errors.append(error)
        if isinstance(error, Fatal) or len(self.errors) > MAX_FAULTS:
            raise Stopped

    def is_excused(self, name: str) -> bool:
        if name in self._excused:
            return True
        return any(f"-{type_}-" in f"-{name.rstrip('?!')}-" for type_ in self._excused_types)

    def excuse(self, form: Form, keyword: str, reason: CompileError) -> None:
        """Excuse what the faulty `form` may define, if `keyword` is its intended first name."""
        if re.match(_DEFINES_MANY, keyword):
            names = spellings(form.items[1:])
            self._excused_types.update(names[:1])
            self.excuse_names(names, reason)
        elif re.match(_DEFINES_ONE, keyword):
            self.excuse_names(spellings(form.items[1:2])[:1], reason)

    def excuse_names(self, names: Iterable[str], reason: CompileError) -> None:
        """Withdraw the faults that `names` are unbound, but never `reason` or the last fault."""
        self._excused.update(names)
        remaining = [
            error
            for error in self.errors
            if _is_repeat(error, reason)
            or not (isinstance(error, Unbound) and self.is_excused(error.name))
        ]
        self.errors = remaining or self.errors

    def take(self) -> list[CompileError]:
        """Empty the log, and give its faults in the order of the text of each file."""
        errors, self.errors = self.errors, []
        self._excused, self._excused_types = set(), set()
        files = [error.position.file for error in errors]
        return sorted(errors, key=lambda error: (files.index(error.position.file), error.position))


def _is_repeat(error: CompileError, earlier: CompileError) -> bool:
    if isinstance(error, Unbound) and isinstance(earlier, Unbound):
        return error.name == earlier.name and error.home is earlier.home
    return (error.position, error.cause) == (earlier.position, earlier.cause)


def spellings(forms: Iterable[Syntax]) -> list[str]:
    """The names of all the identifiers in `forms`, in the order of the text."""
    names = []
    pending = list(forms)[::-1]
    # A macro may have put one form in many places.
    seen: set[Syntax] = set()
    while pending:
        syntax = pending.pop()
        if type(syntax) is Identifier:
            names.append(syntax.name)
        elif isinstance(syntax, Form | VectorForm) and syntax not in seen:
            seen.add(syntax)
            if type(syntax) is Form and syntax.tail:
                pending.append(syntax.tail)
            pending += reversed(syntax.items)
    return names
