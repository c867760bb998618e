"""Scheme's parameters as Python's: their names, a procedure's signature, and keyword arguments."""

from __future__ import annotations

import keyword
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from inspect import Parameter, Signature
from typing import Any

from schemeopt.base.interface import Parameters


class _Omitted:
    """The default of a parameter that only some clauses of a `case-lambda` have."""

    def __repr__(self) -> str:
        return "..."


_OMITTED = _Omitted()


def python_name(name: str) -> str:
    """tax-rate is tax_rate, done? is done_, and from is from_."""
    # Python reads identifiers in this form.
    letters = unicodedata.normalize("NFKC", name)
    spelled = "".join([letter if f"_{letter}".isidentifier() else "_" for letter in letters])
    if not spelled.isidentifier():
        return f"_{spelled}"
    return f"{spelled}_" if keyword.iskeyword(spelled) else spelled


def _distinct_names(names: Sequence[str]) -> list[str]:
    spelled: list[str] = []
    for name in map(python_name, names):
        while name in spelled:
            name += "_"
        spelled.append(name)
    return spelled


@lru_cache(maxsize=1024)
def signature_of(clauses: tuple[Parameters, ...], is_named: bool = True) -> Signature:
    """For several clauses, the longest gives the names, and the shortest says which are needed."""
    longest = max([clause.required for clause in clauses], key=len, default=())
    least = min([len(clause.required) for clause in clauses], default=0)
    rest = [clause.rest for clause in clauses if clause.rest][:1]
    names = _distinct_names([*longest, *rest])
    kind = Parameter.POSITIONAL_OR_KEYWORD if is_named else Parameter.POSITIONAL_ONLY
    parameters = [
        Parameter(name, kind, default=Parameter.empty if index < least else _OMITTED)
        for index, name in enumerate(names[: len(longest)])
    ]
    parameters += [Parameter(name, Parameter.VAR_POSITIONAL) for name in names[len(longest) :]]
    return Signature(parameters)


def signature_of_arity(arity: str) -> Signature:
    """For a procedure of which only a text such as "1 or at least 3" is known."""
    clauses = [
        Parameters(tuple([f"arg{n + 1}" for n in range(int(count))]), "args" * bool(open_ended))
        for open_ended, count in re.findall(r"(at least )?(\d+)", arity or "at least 0")
    ]
    return signature_of(tuple(clauses), is_named=False)


def bind(
    name: str, clauses: tuple[Parameters, ...], arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> tuple[Any, ...]:
    """All the arguments in order. The keywords may be those of the signature, or of any clause."""
    spelled = {python_name(key): value for key, value in keywords.items()}
    if len(spelled) < len(keywords):
        raise TypeError(f"{name}() got one argument under two spellings")
    complaints = []
    for candidate in clauses, *[(clause,) for clause in clauses]:
        signature = signature_of(candidate)
        try:
            bound = signature.bind(*arguments, **spelled)
        except TypeError as complaint:
            complaints.append(str(complaint))
            continue
        if not bound.kwargs:
            return bound.args
        missing = next(each for each in signature.parameters if each not in bound.arguments)
        complaints.append(f"missing a required argument: {missing!r}")
    # Python would first complain of the parameter that a misspelt keyword has left empty.
    known = {each for clause in clauses for each in _distinct_names(clause.required)}
    if unknown := spelled.keys() - known:
        raise TypeError(f"{name}() got an unexpected keyword argument {min(unknown)!r}")
    raise TypeError(f"{name}() {complaints[0]}")
