"""The checker of K-normal form refuses each kind of damage."""

import pytest
from kform_text import program_after

from schemeopt.kform.checker import check
from schemeopt.kform.ir import Const, Var
from schemeopt.primitives.types import DOUBLE, FLONUM, PAIR, STRING

DAMAGE = {
    "out of scope": lambda clause, call: setattr(call, "args", (Var("stray"),)),
    "wrong count": lambda clause, call: setattr(call, "args", ()),
    "is never a fixnum": lambda clause, call: setattr(call, "args", (Const(1.5),)),
    "is never a string": lambda clause, call: setattr(clause, "result", STRING),
    "returns more": lambda clause, call: setattr(clause, "result", PAIR | STRING),
    "is not a word": lambda clause, call: setattr(clause.params[0], "type", DOUBLE),
    "hint beyond": lambda clause, call: setattr(clause.params[0], "hint", FLONUM),
    "cannot return": lambda clause, call: setattr(clause.body.end.value, "type", PAIR | STRING),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_damage(message):
    program = program_after("types", "(define (f x) (cons x x)) (write (f 1))")
    fix, let, _ = program.body.steps
    clause = fix.procedures[0].clauses[0]
    DAMAGE[message](clause, let.value)
    with pytest.raises(AssertionError, match=message):
        check(program)
