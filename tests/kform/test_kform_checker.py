"""The checker of K-normal form refuses each kind of damage."""

import pytest
from kform_text import program_after

from schemeopt.kform.checker import check
from schemeopt.kform.ir import Const, Return, Var
from schemeopt.primitives.types import DOUBLE, FLONUM, PAIR, STRING

# The checker's message for each way to damage f's clause, or the call (f 1).
DAMAGE = {
    "out of scope": lambda clause, call: setattr(call, "args", (Var("stray"),)),
    "bound twice": lambda clause, call: clause.params.extend(clause.params),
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


def test_a_variable_of_a_test_is_out_of_scope_in_the_branches():
    program = program_after("kform", "(if (read) 1 2)")
    choice = program.body.end
    choice.then.end = Return(choice.test.end.value)
    with pytest.raises(AssertionError, match="out of scope"):
        check(program)


def test_a_parameter_is_out_of_scope_after_its_procedure():
    program = program_after("kform", "(define (f x) x) (write f)")
    program.body.end = Return(program.body.steps[0].procedures[0].clauses[0].params[0])
    with pytest.raises(AssertionError, match="out of scope"):
        check(program)
