"""The table of special forms. Each is declared by a decorator that gives its usage."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from schemeopt.core.ir import Expr
from schemeopt.front.expander.body import Body
from schemeopt.front.expander.environment import Keyword
from schemeopt.front.expander.expander import Expander
from schemeopt.front.reader.syntax import Form, Syntax

Expand = TypeVar("Expand", bound=Callable[[Expander, Form], Expr])
Define = TypeVar("Define", bound=Callable[[Body, Form], None])
Splice = TypeVar("Splice", bound=Callable[[Expander, Form], list[Syntax]])

_AUXILIARY = ("else", "=>", "_", "...", "unquote", "unquote-splicing")

KEYWORDS = {name: Keyword(name) for name in _AUXILIARY}


def declare(usage: str) -> Keyword:
    name = usage.strip("()").split()[0]
    KEYWORDS[name] = Keyword(name, usage)
    return KEYWORDS[name]


def expression_form(usage: str) -> Callable[[Expand], Expand]:
    def register(function: Expand) -> Expand:
        declare(usage).expand = function
        return function

    return register


def definition_form(usage: str) -> Callable[[Define], Define]:
    def register(function: Define) -> Define:
        declare(usage).define = function
        return function

    return register


def splicing_form(usage: str) -> Callable[[Splice], Splice]:
    def register(function: Splice) -> Splice:
        declare(usage).splice = function
        return function

    return register
