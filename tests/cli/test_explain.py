"""`explain`.

`PYTHONPATH=tests python tests/cli/test_explain.py` rewrites the golden listings: read them.
"""

import json
from pathlib import Path

import pytest

from schemeopt.base.options import Build, Options
from schemeopt.base.remarks import Remarks
from schemeopt.base.source import Source
from schemeopt.cli.explain import as_listing
from schemeopt.cli.reports.missed import missed_among
from schemeopt.pipeline import run_passes

from support import ROOT, schemeopt

PROGRAM = Path(__file__).with_name("explained_cp0.scm")
LATER_PROGRAM = Path(__file__).with_name("explained_later.scm")


def listing(text, until="inline", **options):
    build = Build(Options(**options), Remarks(wanted=True))
    run_passes(Source(Path("program.scm"), text), build, until)
    return as_listing(build)


def test_every_remark_of_cp0():
    assert listing(PROGRAM.read_text()) == PROGRAM.with_suffix(".txt").read_text()


def test_remarks_of_the_later_passes():
    expected = LATER_PROGRAM.with_suffix(".txt").read_text()
    assert listing(LATER_PROGRAM.read_text(), "closure") == expected


def test_too_much_effort():
    text = "(define (f x) (cons (car x) (cdr x)))\n(write (f (f (read))))"
    assert listing(text, effort_limit=4) == (
        "program.scm\n\n"
        "2 │ (write (f (f (read))))\n"
        "  │        │  └ did not inline f: too much effort (over 4 steps)\n"
        "  │        └ did not inline f: too much effort (over 4 steps)\n"
        "\nnot-inlined: 2\n"
    )


def test_an_abandoned_attempt_leaves_no_remark():
    text = f"(define (f n x) (write (+ n 1)) {'(write x)' * 20})\n(f 1 (read))\n(f 2 (read))"
    assert listing(text).endswith("\nnot-inlined: 2\n")


def test_stems_follow_tabs_and_wide_characters():
    lines = listing('\t(write (list "日本" (+ 1 2)))').splitlines()
    assert lines[2:4] == [
        '1 │     (write (list "日本" (+ 1 2)))',
        "  │                         └ folded + to 3",
    ]


def test_nothing_to_report():
    assert listing("(newline)") == "Nothing to report.\n"


def test_json_has_closures_and_what_they_hold(tmp_path):
    text = """(define (adder n)
  (lambda (m) (+ n m)))
(write (list (read) (+ 1 2)))
(for-each (lambda (add) (write (add 1))) (reverse (map adder (read))))
"""
    (tmp_path / "program.scm").write_text(text)
    result = schemeopt("explain", "--json", "program.scm", cwd=tmp_path)
    remarks = json.loads(result.stdout)["remarks"]
    place = {"file": "program.scm", "line": 3, "column": 21}
    assert {**place, "kind": "folded", "text": "folded + to 3"} in remarks
    [closure] = [remark for remark in remarks if remark["kind"] == "closure"]
    assert (closure["line"], closure["column"]) == (2, 3)
    assert closure["text"].endswith("holds n")


def explained(*flags):
    result = schemeopt("explain", "--json", *flags, LATER_PROGRAM)
    return [(remark["line"], remark["kind"]) for remark in json.loads(result.stdout)["remarks"]]


def test_missed_leaves_what_a_user_can_act_on():
    assert explained("--missed") == [(20, "closure"), (28, "unknown-call")]


def test_missed_keeps_the_obstacles_to_inlining_that_can_be_removed():
    build = Build(Options(), Remarks(wanted=True))
    run_passes(Source(PROGRAM), build, "inline")
    missed = {remark.text.split(" by ")[0] for remark in missed_among(build.remarks.found)}
    assert missed == {
        "did not inline chatty: too big",
        "did not inline hook: the variable is assigned",
    }


@pytest.mark.parametrize(
    ("name", "refusal"), [("loop-calls", "did not inline"), ("closure-calls", "may reach")]
)
def test_a_call_that_a_later_pass_inlines_is_not_missed(name, refusal):
    def refusals(*flags):
        kernel = ROOT / f"benchmarks/kernels/{name}.scm"
        return schemeopt("explain", "--missed", *flags, kernel).stdout.count(refusal)

    assert refusals() < refusals("--disable", name)


def test_only_some_procedures():
    assert {line for line, _ in explained("--only", "halves", "--only", "power")} == {6, 7, 17, 18}


def test_only_a_procedure_that_does_not_exist():
    result = schemeopt("explain", "--only", "halfs", LATER_PROGRAM)
    assert result.returncode == 2
    assert "no procedure called `halfs`; did you mean `halves`?" in result.stderr


def test_a_loop_is_no_missed_inlining():
    text = "(let next ((n (read))) (when (> n 0) (do ((i n (- i 1))) ((= i 0))) (next (- n 1))))"
    assert "did not inline" not in listing(text)


if __name__ == "__main__":
    PROGRAM.with_suffix(".txt").write_text(listing(PROGRAM.read_text()))
    LATER_PROGRAM.with_suffix(".txt").write_text(listing(LATER_PROGRAM.read_text(), "closure"))
