"""The `optimize` command: what cp0's two rounds leave of a program, as Scheme."""

from __future__ import annotations

from schemeopt.base.deep_stack import with_deep_stack
from schemeopt.base.options import Build
from schemeopt.base.source import Source
from schemeopt.core.cp0.optimize import optimize
from schemeopt.core.letrec import split_letrec
from schemeopt.core.printer import show_expression
from schemeopt.core.validate import guard_letrec
from schemeopt.front.program import expand_expression
from schemeopt.pipeline import show_after


def residual_program(source: Source, build: Build) -> str:
    return show_after("letrec", source, build)


def residual_expression(text: str, build: Build) -> str:
    """The passes from `validate` to the second `letrec`, as pipeline.py orders them."""

    def run() -> str:
        expr = guard_letrec(expand_expression(text, build), build)
        for _ in range(2):
            if build.options.optimize and "cp0" not in build.options.disable:
                expr = optimize(expr, build)
            expr = split_letrec(expr, build)
        return show_expression(expr)

    return with_deep_stack(run)
