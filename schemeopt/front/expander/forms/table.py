"""The table of built-in keywords, and the decorators that add a special form to it.

A decorator takes the form's usage, which messages show, and whose first word is the form's name.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from schemeopt.front.expander.environment import BuiltInKeyword
from schemeopt.front.expander.expander import (
    DefinitionForm,
    ExpressionForm,
    SpecialForm,
    SplicingForm,
    TransformerForm,
)

Handler = TypeVar("Handler")

_AUXILIARY = (
    "else",
    "=>",
    "_",
    "...",
    "unquote",
    "unquote-splicing",
    "unsyntax",
    "unsyntax-splicing",
)

KEYWORDS = {name: BuiltInKeyword(name) for name in _AUXILIARY}


def _decorator(kind: type[SpecialForm[Handler]]) -> Callable[[str], Callable[[Handler], Handler]]:
    def with_usage(usage: str) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            name = usage.strip("()").split()[0]
            KEYWORDS[name] = kind(name, usage, handler)
            return handler

        return register

    return with_usage


expression_form = _decorator(ExpressionForm)
definition_form = _decorator(DefinitionForm)
splicing_form = _decorator(SplicingForm)
transformer_form = _decorator(TransformerForm)
