"""cp0 against the original. chez.txt holds each expression and Chez Scheme's answer.

A comment that starts with "; Differs:" explains why the next expression's residual is not Chez's,
and the line after Chez's answer then gives ours. record.ss renews Chez's answers.
"""

import re
from pathlib import Path

import pytest

from schemeopt.base.options import Build
from schemeopt.cli.residual import residual_expression
from schemeopt.core.forms import VOID, clause_variables, map_children, subexpressions
from schemeopt.core.ir import Call, Const, Lambda, Letrec, PrimRef
from schemeopt.core.letrec import split_letrec
from schemeopt.core.printer import show_expression
from schemeopt.front.program import expand_expression

RECORD = Path(__file__).with_name("chez.txt").read_text()
CASES = re.findall(r"^(; Differs: .*\n)?(\(.*)\n=> (.*)\n(?:ours (.*)\n)?", RECORD, re.MULTILINE)


def normal_form(text):
    """The text of an expression, without the differences that do not count.

    Its variables are numbered, and an integer operand of + or * comes first.
    """

    def tidy(expr):
        match expr := map_children(tidy, expr):
            case Call(PrimRef(row), ()) if row.name == "%void":
                return VOID
            case Call(PrimRef(row), (first, Const(int()) as second)) if row.name in ("+", "*"):
                if not (isinstance(first, Const) and isinstance(first.value, int)):
                    return Call(expr.operator, (second, first), expr.site)
        return expr

    expr = tidy(split_letrec(expand_expression(text, Build()), Build()))
    variables = []
    for node in subexpressions(expr):
        if isinstance(node, Lambda):
            variables += [each for clause in node.clauses for each in clause_variables(clause)]
        elif isinstance(node, Letrec):
            variables += [variable for variable, _ in node.bindings]
    for number, variable in enumerate(variables):
        variable.name = f"v{number}"
    return show_expression(expr)


@pytest.mark.parametrize(("reason", "source", "chez", "ours"), CASES, ids=range(len(CASES)))
def test_residual_is_as_recorded(reason, source, chez, ours):
    assert bool(reason) == bool(ours), "a difference needs an explanation"
    residual = normal_form(residual_expression(source, Build()))
    assert residual == normal_form(ours or chez)
    # $oops is private to Chez, so an answer that calls it differs and cannot be read.
    if reason and "$oops" not in chez:
        assert residual != normal_form(chez)


def test_at_least_95_percent_are_alike():
    assert len(CASES) == RECORD.count("\n(") >= 200
    assert sum(not reason for reason, *_ in CASES) >= 0.95 * len(CASES)
