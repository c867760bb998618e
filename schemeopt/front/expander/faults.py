"""Reporting faults in syntax, and the checks of shape that all special forms share."""

from __future__ import annotations

from collections.abc import Sequence

from schemeopt.base.source import CompileError
from schemeopt.front.expander.environment import Alias
from schemeopt.front.reader.syntax import Form, Identifier, Key, Syntax, list_of


class Malformed(Exception):
    """`part` does not fit the special form being expanded. The expander adds that form's usage."""

    def __init__(self, part: Syntax) -> None:
        self.part = part


class Fatal(CompileError):
    """A fault after which it would be slow or misleading to look for more."""


def fault(syntax: Syntax, cause: str, *notes: str) -> CompileError:
    """An error at `syntax`, for the caller to raise.

    What a macro introduced has the position of the macro's use, so a note then names the macro.
    """
    head = syntax.items[0] if type(syntax) is Form and syntax.items else syntax
    if type(head) is Identifier and type(head.key) is Alias:
        notes = (f"in the expansion of the macro `{head.key.macro}`", *notes)
    return CompileError(syntax.position, cause, notes)


def expect_list(syntax: Syntax, least: int = 0) -> list[Syntax]:
    """The items of a proper list that has at least `least` of them."""
    items = list_of(syntax)
    if items is None or len(items) < least:
        raise Malformed(syntax)
    return items


def expect_identifier(syntax: Syntax) -> Identifier:
    if type(syntax) is not Identifier:
        raise Malformed(syntax)
    return syntax


def expect_pairs(syntax: Syntax) -> list[tuple[Syntax, Syntax]]:
    """((left right) ...)"""
    pairs = []
    for pair in expect_list(syntax):
        items = expect_list(pair)
        if len(items) != 2:
            raise Malformed(pair)
        pairs.append((items[0], items[1]))
    return pairs


def expect_distinct(names: Sequence[Identifier], what: str = "bound") -> None:
    seen: set[Key] = set()
    for name in names:
        if name.key in seen:
            raise fault(name, f"`{name.name}` is {what} twice")
        seen.add(name.key)


def nearest(name: str, candidates: Sequence[str]) -> str | None:
    """The candidate most like `name`, if any is close."""
    # Only failing builds pay for this import.
    from difflib import get_close_matches

    alike = [other for other in candidates if other.casefold() == name.casefold()]
    alike += get_close_matches(name, candidates, n=1, cutoff=0.74)
    return alike[0] if alike else None


def near_name(name: str, candidates: Sequence[str]) -> list[str]:
    """A note that suggests the candidate most like `name`, if there is one."""
    near = nearest(name, candidates)
    return [f"did you mean `{near}`?"] if near else []
