"""The report of an uncaught condition: each kind by its full text, optimized or not."""

import re

import pytest

from support import build_scheme, run, run_scheme

PROGRAM = """\
(import (scheme base) (scheme read) (scheme write) (srfi 1))
(define (width shape) (car shape))
(define (area shape) (* 2 (width shape)))
(define (descend n) (if (= n 0) (error "bottom:" n) (+ 1 (descend (- n 1)))))
(define (ping n) (if (= n 0) (raise 'bottom) (list (pong (- n 1)))))
(define (pong n) (vector (ping n)))
(define (negate-all items) (map - items))
(define (twice f x) (+ 1 (f x x)))
(define (declined x) (list (guard (e ((string? e) e)) (raise x))))
(define (relayed x) (list (guard (e (#t (raise e))) (area x))))
(define (ring) (let ((pair (list 1))) (set-cdr! pair pair) pair))
(define (wander n)
  (cond ((= n 0) (car n))
        ((odd? (exact (floor (/ (* n n n) 1009)))) (list (wander (- n 1))))
        (else (vector (wander (- n 1))))))
(define (total items) (list (let sum ((l items)) (if (null? l) 0 (+ (car l) (sum (cdr l)))))))
(define choice (read))
(define x (read))
(display "before")
(display
 (case choice
   ((inlined) (area x))
   ((recursion) (descend x))
   ((cycle) (ping x))
   ((library) (negate-all x))
   ((callback) (map area x))
   ((srfi) (fold + 0 x))
   ((arity) (twice width x))
   ((anonymous) (twice (car (list (lambda (a b c . d) a) x)) x))
   ((call) (twice x x))
   ((declined) (declined x))
   ((relayed) (relayed x))
   ((returned) (with-exception-handler list (lambda () (+ 1 (raise x)))))
   ((continuable) (raise-continuable x))
   ((circular) (length (ring)))
   ((huge) (vector-ref (iota x) 0))
   ((irritants) (apply error "many" (iota x)))
   ((who) (error 'parse "bad token" x))
   ((member) (member "a" x))
   ((index) (list-ref '(a b) x))
   ((early) (letrec ((a (lambda () 0)) (b (list (a)))) b))
   ((long) (wander x))
   ((loop) (total x))
   ((memory) (make-list x 0))
   ((spread) (apply + x))
   (else (error "100%s plain"))))
"""

# The input, and then the report. A position is of program.scm.
REPORTS = """\
inlined 5
2:23: car: not a pair: 5
  2:23: in width
  3:27: in area
  22:15: at top level

spread 5
45:14: apply: not a list: 5
  45:14: at top level

recursion 100000
4:33: error: bottom: 0
  4:33: in descend
  4:58: in descend
  ... that line 99999 more times
  23:17: at top level

cycle 1000
5:30: raise: uncaught exception: bottom
  5:30: in ping
  6:26: in pong
  5:52: in ping
  ... those 2 lines 999 more times
  24:13: at top level

library 5
7:28: map: not a list: 5
  7:28: in negate-all
  25:15: at top level

library (1 2 3 a)
7:28: -: not a number: a
  7:28: in negate-all
  25:15: at top level

callback (5)
2:23: car: not a pair: 5
  2:23: in width
  3:27: in area
  26:16: at top level

srfi (1 . 5)
27:12: fold: not a list: 5
  27:12: at top level

arity 1
8:26: width: takes 1 argument, but was given 2
  8:26: in twice
  28:13: at top level

anonymous 1
8:26: the lambda at program.scm:29:35: takes at least 3 arguments, but was given 2
  8:26: in twice
  29:17: at top level

call 1
8:26: call: not a procedure: 1
  8:26: in twice
  30:12: at top level

declined 1
9:55: raise: uncaught exception: 1
  9:55: in declined
  9:28: in declined
  31:16: at top level

relayed 1
2:23: car: not a pair: 1
raised again:
  10:41: in relayed
  10:27: in relayed
  32:15: at top level

returned 1
33:61: raise: the exception handler returned: 1
  33:61: in lambda
  33:16: at top level

continuable "text"
34:19: raise: uncaught exception: "text"
  34:19: at top level

circular 1
35:16: length: the list is circular: #0=(1 . #0#)
  35:16: at top level

irritants 30
37:17: error: many: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 ...
  37:17: at top level

who 1
38:11: error: parse: "bad token" 1
  38:11: at top level

member 1
39:14: member: not a list: 1
  39:14: at top level

index 2
40:13: list-ref: index out of range: (a b) 2
  40:13: at top level

early 1
41:50: letrec: variable used before its definition: a
  41:50: at top level

loop (1 2 3 . 4)
16:69: car: not a pair: 4
  16:69: in total
  16:77: in total
  ... that line 2 more times
  16:29: in total
  43:12: at top level

memory 100000000000
44:14: out of memory
  44:14: at top level
note: SCHEMEOPT_HEAP_LIMIT (as in 8G) sets how much live data is allowed

plain 1
46:10: error: 100%s plain
  46:10: at top level
"""


@pytest.fixture(scope="module", params=["-O2", "-O0"])
def report(request, tmp_path_factory):
    executable = build_scheme(PROGRAM, tmp_path_factory.mktemp("errors"), request.param)

    def report(stdin):
        result = run([executable], stdin=stdin, env={"SCHEMEOPT_HEAP_LIMIT": "64M"})
        assert (result.returncode, result.stdout) == (70, "before")
        return result.stderr

    return report


@pytest.mark.parametrize("case", REPORTS.split("\n\n"), ids=lambda case: case.split("\n")[0])
def test_full_text(report, case):
    stdin, expected = case.strip().split("\n", 1)
    assert report(stdin) == re.sub(r"(?m)^( *)(?=\d)", r"\1program.scm:", expected) + "\n"


def test_an_inlined_library_procedure_in_tail_position_names_its_call():
    assert run_scheme("(call/cc (read))", stdin="5").stderr == (
        "program.scm:1:1: call-with-current-continuation: not a procedure: 5\n"
        "  program.scm:1:1: at top level\n"
    )


def test_a_huge_value_is_cut_short(report):
    shown = ("(" + " ".join(map(str, range(100))))[:196]
    first_line = report("huge 100000").splitlines()[0]
    assert first_line == f"program.scm:36:12: vector-ref: not a vector: {shown}..."


def test_a_backtrace_is_bounded_and_accounts_for_every_call(report):
    _, *lines, last = report("long 1000").splitlines()
    shown = sum("program.scm" in line for line in lines)
    repeats = re.findall(r"(?:that|those (\d+)) lines? (\d+) more time", "\n".join(lines))
    repeated = sum(int(period or 1) * int(times) for period, times in repeats)
    assert shown == 32
    assert last == f"  ... and {1002 - shown - repeated} more"


ENDLESS = """\
(define (down n) (+ 1 (down (+ n 1))))
(define (looping n) (list (let loop ((i n)) (+ 1 (loop (+ i 1))))))
(define (self-applying) (list ((lambda (g) (g g)) (lambda (g) (+ 1 (g g))))))
(display (case (read) ((down) (down 0)) ((looping) (looping 0)) (else (self-applying))))
"""


@pytest.mark.parametrize("level", ["-O2", "-O0"])
def test_endless_recursion_is_reported_at_its_call(level, tmp_path):
    executable = build_scheme(ENDLESS, tmp_path, level)
    for name, position in ("down", "1:23"), ("looping", "2:50"), ("lambda", "3:68"):
        report = run([executable], stdin=name, env={"SCHEMEOPT_HEAP_LIMIT": "8M"}).stderr
        first, second, third, *_ = report.splitlines()
        assert first == f"program.scm:{position}: out of memory"
        assert second == f"  program.scm:{position}: in {name}"
        assert re.fullmatch(r"  \.\.\. that line \d+ more times", third)
        assert report.count(f"{position}: in ") == report.count("at top level") == 1
