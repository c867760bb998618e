"""Huge programs give the right results, through C whose size is in proportion."""

import re
from pathlib import Path

import pytest

from benchmarks import build_shapes as shapes
from schemeopt.base.options import Build, Effort, Options
from schemeopt.base.remarks import Remarks
from schemeopt.base.source import Source
from schemeopt.pipeline import run_passes, show_after

from support import run_scheme

STRESS = {"SCHEMEOPT_GC_STRESS": "1"}


def units_of(text, **options):
    return run_passes(Source(Path("p.scm"), text), Build(Options(**options)))


def function_lengths(text):
    code = "".join([unit.text for unit in units_of(text) if unit.name != "data.c"])
    return [body.count("\n") for body in re.findall(r"^\{$.*?^\}$", code, re.M | re.S)]


def written(numbers):
    return f"({' '.join(map(str, numbers))})"


def test_a_long_case_in_a_loop_needs_no_stack():
    code = [index * 37 % 200 for index in range(40)]
    x, y = 3, 4
    for index in code:
        x, y = max(y, index % 5 + 2), x - index
    endless = """(define ring (list 'do0 'do199 'do77))
      (let ((long (apply append (make-list 1000000 ring))))
        (write (guard (e (#t (error-object-irritants e))) (step (append long '(bad)) 0 0))))"""
    source = shapes.dispatch(200).replace("(* y", "(max y")
    result = run_scheme(source + endless, stdin=written([f"do{index}" for index in code]))
    assert result.stdout == f"({x} {y})((bad))", result.stderr


def test_a_long_loop_of_flonums():
    count = 90
    v = [float(index) for index in range(count)]
    given = f"3 #{written(v)}"
    for _ in range(3):
        for i in range(count):
            v[i] = 0.5 * (v[(i + 3) % count] + v[i * 5 % count]) - 0.25 * v[i]
    result = run_scheme(shapes.formulas(count), stdin=given, env=STRESS)
    assert [float(word) for word in result.stdout[2:-1].split()] == v


def test_many_live_variables():
    result = run_scheme(shapes.live(700), stdin="0", env=STRESS)
    assert result.stdout == written(range(1, 702))


def test_many_assigned_variables_that_become_bignums():
    values = list(range(150))
    for _ in range(70):
        for i in range(150):
            values[i] += values[(i + 1) % 150]
    assert run_scheme(shapes.assigned(150), stdin="70", env=STRESS).stdout == written(values)


def test_packed_variables_survive_a_second_return():
    names = [f"n{index}" for index in range(130)]
    bindings = [f"({name} (next))" for name in names]
    bindings.insert(120, "(pass (call/cc (lambda (k) (set! again k) 0)))")
    source = f"""(define again #f) (define count (read))
      (define (step) (set! count (+ count 1)) count)
      (define next (vector-ref (vector step read) count))
      (let* ({" ".join(bindings)})
        (write (list pass (+ {" ".join(names)}))) (if (= pass 0) (again 1)))"""
    first = sum(range(1, 131))
    assert run_scheme(source, stdin="0").stdout == f"(0 {first})(1 {first + 100})"


def test_a_suite_of_tests_calls_guard_and_does_not_copy_it():
    source = shapes.suite(250)
    assert (
        show_after("specialize", Source(Path("p.scm"), source), Build()).count("($%guard ") == 251
    )
    failing = "".join([f"(map (lambda (n) (* n {i} one)) (quote (1 2)))" for i in range(1, 250)])
    assert run_scheme(source, stdin="2").stdout == failing


def test_nested_calls():
    total = 0
    for n in range(1, 161):
        total = total + n if n <= 120 else n + total % 2
    assert run_scheme(shapes.nested(160), stdin="160", env=STRESS).stdout == str(total)


def test_a_quoted_table():
    result = run_scheme(shapes.table(3000), stdin="row2999")
    assert result.stdout == '(row2999 "text 2999" 2999 #(y 2999) 2999.25)'


@pytest.mark.parametrize(
    ("shape", "size"),
    [
        *[(shapes.dispatch, 200), (shapes.formulas, 90), (shapes.live, 300)],
        *[(shapes.assigned, 200), (shapes.nested, 160)],
    ],
)
def test_c_functions_are_bounded_and_the_c_grows_linearly(shape, size):
    small, large = function_lengths(shape(size)), function_lengths(shape(4 * size))
    assert max(large) < 6000
    assert sum(large) < 5 * sum(small)


def test_the_hottest_procedure_of_a_large_program_keeps_full_effort():
    hot = """(define (hot n) (do ((i 0 (+ i 1))) ((= i n))
               (do ((j 0 (+ j 1))) ((= j n)) (do ((k 0 (+ k 1))) ((= k n)) (write (* i j k))))))
             (for-each (vector-ref (vector hot write) (read)) (read))"""
    source = shapes.procedures(280) + hot
    build = Build(remarks=Remarks(wanted=True))
    units = run_passes(Source(Path("p.scm"), source), build)
    [home] = [unit for unit in units if re.search(r"^/\* hot, ", unit.text, re.M)]
    assert home.effort == Effort.FULL
    assert any(unit.effort == Effort.PLAIN for unit in units)
    assert any(re.match(r"walk\d+ gets plain code", each.text) for each in build.remarks.found)
    assert {unit.effort for unit in units_of(source, disable={"effort"})} == {Effort.FULL}


def test_a_failed_guard_does_not_seem_to_close_a_loop():
    shown = show_after("closure", Source(Path("p.scm"), shapes.formulas(10)), Build())
    assert 1 <= shown.count("poll heap") <= 8
