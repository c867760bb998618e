"""The specializer: what each rewrite makes of a program, and that the result means the same.

cases.txt holds the programs; golden.txt holds the remarks and the code that each gives.
`PYTHONPATH=tests python tests/core/specialize/test_specialize.py` writes it anew: read its diff.
"""

import re
from pathlib import Path
from typing import NamedTuple

import pytest

from schemeopt.base.options import Build, Options
from schemeopt.base.remarks import Remarks
from schemeopt.base.source import Source
from schemeopt.core.printer import show
from schemeopt.core.specialize.trees import size_of
from schemeopt.pipeline import run_passes

from support import build_scheme, check_expressions, run, run_scheme

GOLDEN = Path(__file__).with_name("golden.txt")
KINDS = ("specialized", "not-specialized", "fused", "not-fused", "taken-apart", "dropped")
PRELUDE = """\
(define (fold f seed items) (if (null? items) seed (fold f (f (car items) seed) (cdr items))))
(define (range from to) (if (>= from to) '() (cons from (range (+ from 1) to))))
(define-record-type place (point x y) point? (x x) (y y))
"""


class Case(NamedTuple):
    title: str
    body: str
    input: str
    result: str

    def expression(self):
        return f'(let ((input (read (open-input-string "{self.input}"))))\n{self.body})'


CASES = [
    Case(*parts)
    for parts in re.findall(
        r"=== ([^\n]*)\n(.*?)\n--- ([^\n]*) => ([^\n]*)",
        Path(__file__).with_name("cases.txt").read_text(),
        re.DOTALL,
    )
]


def compile_until(name, text, **options):
    build = Build(Options(check=True, **options), Remarks(wanted=True))
    program = run_passes(Source(Path("case.scm"), text), build, name)
    return program, [remark for remark in build.remarks.found if remark.kind in KINDS]


def outcome(case):
    """Line 1 is the first of the case's own lines."""
    text = f"(define (main input) {case.body})\n{PRELUDE}(write (main (read)))"
    program, remarks = compile_until("specialize", text)
    lines = [f"; line {remark.position.line}: {remark.text}" for remark in remarks]
    code = show(program)
    if code == show(compile_until("split", text)[0]):
        return "\n".join([*lines, "unchanged"])
    return "\n".join([*lines, *filter(None, code.splitlines()[1:])])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.title)
def test_golden(case):
    golden = dict(re.findall(r"=== ([^\n]*)\n(.*?)\n\n", GOLDEN.read_text(), re.DOTALL))
    assert outcome(case) == golden[case.title]


def test_results_where_continuations_are_captured():
    check_expressions([(case.expression(), case.result) for case in CASES], PRELUDE)


def test_results_where_none_is():
    cases = [case for case in CASES if case.result != "error" and "call/cc" not in case.body]
    program = PRELUDE + "".join(f"(write {case.expression()}) (newline)\n" for case in cases)
    assert run_scheme(program).stdout.splitlines() == [case.result for case in cases]


def test_unsafe_code_fuses_loops_that_could_both_fail():
    text = f"{PRELUDE}(write (fold + 0 (map car (read))))"
    for unsafe, kind in [(False, "not-fused"), (True, "fused")]:
        _, remarks = compile_until("specialize", text, unsafe=unsafe)
        assert remarks[-1].kind == kind


def test_growth_is_bounded():
    steps = " ".join(f"(write (f {n}))" for n in range(30))
    calls = "".join(f"(repeat (lambda (x) (+ x {n})) (read))" for n in range(30))
    text = f"(define (repeat f n) (when (> n 0) {steps} (repeat f (- n 1)))) {calls}"
    program, remarks = compile_until("specialize", text)
    assert {remark.kind for remark in remarks} == {"specialized", "not-specialized"}
    assert remarks[-1].text == "did not specialize repeat: the program has grown enough"
    assert size_of(program) < 4 * size_of(compile_until("split", text)[0])


def test_a_big_procedure_is_not_copied():
    steps = "(write (f n)) " * 200
    text = f"(define (repeat f n) (when (> n 0) {steps} (repeat f (- n 1)))) (repeat - (read))"
    _, [remark] = compile_until("specialize", text)
    assert re.fullmatch(r"did not specialize repeat: too big by \d+ \(.*, limit 600\)", remark.text)


def test_self_application_ends():
    text = """(define (spin self k n)
                (if (= n 0) (k n) (self self (lambda (x) (k (+ x 1))) (- n 1))))
              (write (spin spin - (read)))"""
    _, remarks = compile_until("specialize", text)
    assert "did not specialize spin: each copy would need another" in [r.text for r in remarks]


def test_steps_allocate_nothing(tmp_path):
    program = f"""{PRELUDE}
        (define items (range 0 100))
        (define (step k)
          (+ (fold (lambda (x sum) (+ sum (* k x))) 0 items)
             (car (fold (lambda (x sums) (cons (+ x (cdr sums)) (car sums))) (cons 0 k) items))
             (fold + 0 (map square (range 0 k)))))
        (write (do ((n (read) (- n 1)) (sum 0 (+ sum (step (modulo n 50))))) ((= n 0) sum)))"""
    executable = build_scheme(program, tmp_path)

    def allocated(steps):
        report = run([executable], stdin=str(steps), env={"SCHEMEOPT_STATS": "1"}).stderr
        return int(re.search(r"allocated\D*(\d+)", report)[1])

    assert allocated(1000) == allocated(9000)


if __name__ == "__main__":
    GOLDEN.write_text("".join(f"=== {case.title}\n{outcome(case)}\n\n" for case in CASES))
