"""The closure pass's decisions, read from its output."""

import re
from pathlib import Path

import pytest

from schemeopt.base.options import Build, Options
from schemeopt.base.source import Source
from schemeopt.cps.graph import continuations, find_loops, makes_call, nodes
from schemeopt.cps.ir import Call, Kind, Move
from schemeopt.kform.ir import Label, Op, Var
from schemeopt.pipeline import run_passes


def close(text, **options):
    """The functions by name. Each top-level procedure escapes, so its callers are unknown."""
    defined = re.findall(r"^\(define \(([^\s)]+)", text, re.MULTILINE)
    program = f"{text}\n(raise (list {' '.join(defined)}))"
    build = Build(Options(check=True, **options))
    closed = run_passes(Source(Path("test.scm"), program), build, until="closure")
    return {function.procedure.name: function for function in closed.functions}


def calls(function):
    return [block.end for block in continuations(function) if makes_call(block)]


def names(atoms):
    return {atom.name for atom in atoms if isinstance(atom, Var)}


def made(function, row):
    """The function's operations of the primitive with this name."""
    return [
        node
        for block in continuations(function)
        for node in nodes(block)
        if isinstance(node, Op) and node.primitive.name == row
    ]


def moves(blocks):
    return [step for block in blocks for step in block.steps if isinstance(step, Move)]


COUNT = """
(define (count-while keep? limit)
  (let loop ((i '()))
    (if (and (keep? i) (not (eq? i limit))) (loop (cons 1 i)) i)))
"""


def test_a_loop_keeps_its_variables_in_callee_save_registers_across_an_unknown_call():
    function = close(COUNT)["count-while"]
    (call,) = calls(function)
    assert call.callee is None
    assert names(call.frame.registers) == {"i", "keep?", "limit"}
    (body,) = find_loops(continuations(function)).values()
    assert moves(body)
    assert all(move.place.is_register for move in moves(body))


@pytest.mark.parametrize("count", [0, 1, 2])
def test_the_variables_beyond_the_register_count_go_in_the_frame(count):
    (call,) = calls(close(COUNT, callee_saves=count)["count-while"])
    assert len(call.frame.registers) == count
    assert len(names(call.frame.slots) & {"i", "keep?", "limit"}) == 3 - count
    # The variable that changes gains most from a register.
    assert ("i" in names(call.frame.registers)) == (count > 0)


def test_escaping_code_outside_loops_leaves_the_registers_alone():
    function = close("(define (twice f x) (cons (f x) (f x)))")["twice"]
    assert len(calls(function)) == 2
    assert not any(move.place.is_register for move in moves(continuations(function)))


def test_a_loop_that_also_recurs_leaves_the_registers_alone():
    function = close("""
(define (walk f tree)
  (let loop ((tree tree))
    (when (pair? tree) (f tree) (walk f (car tree)) (loop (cdr tree)))))
""")["walk"]
    assert find_loops(continuations(function))
    assert not any(move.place.is_register for move in moves(continuations(function)))


TWICE = """
(define (outer f items)
  (define (twice x) (let* ((a (f x)) (b (f a))) (cons x b)))
  {})
"""
IN_LOOP = "(let loop ((l items)) (when (pair? l) (twice l) (twice items) (loop (cdr l))))"
NO_INLINING = frozenset(["cp0", "inline", "specialize"])


def test_a_known_function_uses_registers_without_saving_them_and_its_caller_avoids_them():
    functions = close(TWICE.format(IN_LOOP), disable=NO_INLINING)
    first, *_ = calls(functions["twice"])
    assert names(first.frame.registers) == {"f", "x"}
    assert not first.frame.slots
    for call in calls(functions["outer"]):
        assert call.frame.registers[:2] == (None, None)
        assert {"%caller-cs0", "%caller-cs1"} <= names(call.frame.slots)


def test_a_register_is_cleared_once_its_object_is_dead():
    twice = close(TWICE.format(IN_LOOP), disable=NO_INLINING)["twice"]
    last_stores = {move.place: move for move in moves(continuations(twice)) if move.stores}
    in_registers = [move.variable for place, move in last_stores.items() if place.is_register]
    assert names(in_registers) == {"cleared"}


def test_a_function_that_escaping_code_calls_outside_loops_preserves_the_registers():
    functions = close(TWICE.format("(twice f) (twice items)"), disable=NO_INLINING)
    assert not any(move.place.is_register for move in moves(continuations(functions["twice"])))


def test_successive_calls_share_one_frame():
    function = close("(define (thrice f a b) (f 1) (f 2) (f 3) (cons a b))")["thrice"]
    first, second, third = (call.frame.slots for call in calls(function))
    assert first == second
    assert names(first) == {"f", "a", "b"}
    assert names(third) == {"a", "b"}
    assert third.items() <= first.items()
    stored = [move.variable.name for move in moves(continuations(function)) if move.stores]
    assert sorted(stored) == ["a", "b", "f"]


def test_a_known_function_has_no_closure():
    functions = close("""
(define (scale-all factor items)
  (define (walk items) (if (null? items) '() (cons (* factor (car items)) (walk (cdr items)))))
  (cons (walk items) (walk (cdr items))))
""")
    walk = functions["walk"]
    assert walk.kind is Kind.KNOWN_RECURSIVE
    assert walk.procedure.label is None
    assert [param.name for param in walk.entry.params] == ["items", "factor"]
    assert not made(functions["scale-all"], "%closure")


def test_a_known_function_needs_what_the_functions_it_calls_need():
    functions = close(
        """
(define (outer a b n)
  (define (ping n) (if (pair? n) (cons a (pong (cdr n))) n))
  (define (pong n) (if (pair? n) (cons b (ping (cdr n))) n))
  (define (last n) (ping n))
  (if a (last n) (last b)))
""",
        optimize=False,
    )
    for name in ("ping", "pong", "last"):
        assert names(functions[name].entry.params) == {"n", "a", "b"}
    assert functions["last"].kind is Kind.KNOWN_TAIL


def test_many_free_variables_of_a_recursive_function_travel_in_one_record():
    functions = close("""
(define (outer a b c d e items)
  (define (walk items) (if (pair? items) (cons (list a b c d e) (walk (cdr items))) items))
  (cons (walk items) (walk a)))
""")
    (record,) = made(functions["outer"], "%environment")
    assert names(record.args) == set("abcde")
    assert len(functions["walk"].entry.params) == 2


def test_a_procedure_without_free_variables_is_static():
    functions = close("(define (give f) (define (inner x) (cons x x)) (f inner))")
    assert functions["inner"].procedure.static
    (call,) = [block.end for block in continuations(functions["give"]) if type(block.end) is Call]
    assert isinstance(call.args[0], Label)


def test_a_closure_is_shared_when_all_it_holds_is_needed():
    functions = close("""
(define (outer a b c)
  (define (middle x) (define (inner) (list a b c x)) inner)
  middle)
""")
    (closure,) = made(functions["middle"], "%closure")
    assert names(closure.args) == {"middle", "x"}


def test_a_closure_is_not_shared_when_that_would_keep_dead_data_alive():
    functions = close("""
(define (outer big a b c)
  (define (middle) (write big) (let () (define (inner) (list a b c)) inner))
  middle)
""")
    (closure,) = made(functions["middle"], "%closure")
    assert names(closure.args) == {"a", "b", "c"}


def test_variables_that_outlive_the_others_get_a_layer_for_inner_closures_to_share():
    functions = close("""
(define (outer big a b c d)
  (define (middle) (write big) (let () (define (inner) (list a b c d)) inner))
  middle)
""")
    (layer,) = made(functions["outer"], "%environment")
    assert names(layer.args) == set("abcd")
    (closure,) = made(functions["middle"], "%closure")
    assert closure.args[1:] == (layer.target,)


def test_a_frame_holds_a_closure_only_while_all_its_fields_are_live():
    functions = close("""
(define (outer big a b)
  (define (inner f) (f) (f big) (cons a b))
  inner)
""")
    first, second = calls(functions["inner"])
    assert names(first.frame.slots) == {"f", "inner"}
    assert names(second.frame.slots) == {"a", "b"}
