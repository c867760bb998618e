"""The `optimize` command: what cp0's two rounds leave of a program, as Scheme."""

from __future__ import annotations

from schemeopt.base.deep_stack import with_deep_stack
from schemeopt.base.options import Build
from schemeopt.base.source import Source
from schemeopt.core.cp0.optimize import both_rounds
from schemeopt.core.printer import show_expression
from schemeopt.front.program import expand_expression
from schemeopt.pipeline import show_after


def residual_program(source: Source, build: Build) -> str:
    return show_after("letrec", source, build)


def residual_expression(text: str, build: Build) -> str:
    return with_deep_stack(
        lambda: show_expression(both_rounds(expand_expression(text, build), build))
    )
