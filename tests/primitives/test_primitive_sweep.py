"""Calls every primitive, as its row describes it, with wrong types, counts and ranges.

Each call runs twice: compiled in place, and through the primitive's value.
"""

import itertools
import re
import subprocess

import pytest

from schemeopt.base.datum import FIXNUM_MAX, FIXNUM_MIN
from schemeopt.primitives import PRIMITIVES, types

from support import build_scheme, run

# For each kind, expressions that make a fresh value. The first is the most widely accepted.
SAMPLES = {
    types.FIXNUM: ["1", "0", "-1", "4", "256", str(FIXNUM_MAX), str(FIXNUM_MIN)],
    types.BIGNUM: [str(2**70), str(-(2**70))],
    types.RATNUM: ["1/2"],
    types.FLONUM: ["1.0", "-2.5", "+nan.0", "+inf.0"],
    types.COMPNUM: ["1+2i"],
    types.PAIR: ["(list 1 2 3)", "(cons 1 2)", "(list (list 1) #\\a)"],
    types.NULL: ["'()"],
    types.TRUE: ["#t"],
    types.FALSE: ["#f"],
    types.CHAR: ["#\\a"],
    types.SYMBOL: ["'a"],
    types.STRING: ['(string-copy "abc")', "(string)"],
    types.VECTOR: ["(vector 1 2 3)", "(vector)"],
    types.BYTEVECTOR: ["(bytevector 1 2 255)"],
    types.NUMERIC_VECTOR: ["(make-f64vector 3 0.0)", "(make-s8vector 3 0)"],
    types.PROCEDURE: ["(lambda arguments 1)"],
    types.RECORD: ["(make-thing)"],
    types.PORT: [
        *('(open-input-string "abc")', "(open-output-string)"),
        *("(open-input-bytevector (bytevector 1))", "(open-output-bytevector)"),
    ],
    types.EOF: ["(eof-object)"],
    types.UNSPECIFIED: ["(if #f #f)"],
    types.OTHER: ['(guard (e (#t e)) (error "sample"))'],
}
VALUES = [(kind, text) for kind, texts in SAMPLES.items() for text in texts]
TEXTS = [text for _, text in VALUES]
ENDING = ("exit", "emergency-exit")
ROWS = [row for name, row in PRIMITIVES.items() if name[0] != "%" and name not in ENDING]
# Elsewhere a fixnum is an index, a length, a radix or a byte, and so never negative.
SIGNED = re.compile(r"s\d+vector")

DRIVER = """
(import (schemeopt primitives) (schemeopt syntax))
(define-record-type thing (make-thing) thing?)
(define samples (vector {samples}))
(define direct (vector {direct}))
(define as-values (vector {as_values}))
(define report (current-output-port))

(define (try procedure numbers)
  (write-string
   (guard (condition (#t "raised "))
     (parameterize ((current-output-port (open-output-string))
                    (current-input-port (open-input-string "")))
       (apply procedure (map (lambda (number) ((vector-ref samples number))) numbers)))
     "returned ")
   report))

;; Each call is (direct value sample ...), all as numbers.
(do ((call (read) (read))) ((eof-object? call))
  (try (vector-ref direct (car call)) (cddr call))
  (try (vector-ref as-values (cadr call)) (cddr call))
  (newline report)
  (flush-output-port report))
"""


def counts_of(row):
    """Those that it takes, up to two further arguments, and the nearest that it does not."""
    most = len(row.params) + len(row.optional) + (2 if row.rest else 1)
    return range(max(len(row.params) - 1, 0), most + 1)


def usual_sample(row, position):
    own = f"make-{row.name.partition('-')[0]}"
    wanted = row.param_type(position)
    texts = [text for kind, text in VALUES if kind & wanted]
    return next((text for text in texts if text.startswith(f"({own}")), texts[0])


def calls_of(row, count):
    """Each as its arguments, and whether it must raise."""
    if not row.accepts(count):
        yield ["1"] * count, True
        return
    usual = [usual_sample(row, position) for position in range(count)]
    for position, (kind, text) in itertools.product(range(count), VALUES):
        wrong = not kind & row.param_type(position)
        yield [*usual[:position], text, *usual[position + 1 :]], wrong
    counted = [position for position in range(count) if row.param_type(position) == types.FIXNUM]
    for numbers in itertools.product(("-1", "0", "1", "4", str(FIXNUM_MAX)), repeat=len(counted)):
        chosen = dict(zip(counted, numbers, strict=True))
        wrong = "-1" in numbers and not SIGNED.search(row.name)
        yield [chosen.get(position, text) for position, text in enumerate(usual)], wrong


def answers(executable, requests):
    """A line for each request, up to and including one that ends the program."""
    settings = {"cwd": executable.parent, "env": {"SCHEMEOPT_HEAP_LIMIT": "32M"}, "timeout": 60}
    try:
        result = run([executable], stdin="\n".join(requests), **settings)
    except subprocess.TimeoutExpired as expired:
        return [*(expired.stdout or b"").decode().split("\n")[:-1], "status timeout"]
    return result.stdout.split("\n")[:-1] + [f"status {result.returncode}"] * bool(
        result.returncode
    )


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    """For each call: its text, whether it must raise, and what it did each way."""
    folder = tmp_path_factory.mktemp("sweep")
    direct, calls, requests = [], [], []
    for number, row in enumerate(ROWS):
        for count in counts_of(row):
            params = " ".join("abcdefgh"[:count])
            for arguments, must_raise in calls_of(row, count):
                calls.append((f"({' '.join([row.name, *arguments])})", must_raise))
                numbers = [len(direct), number, *map(TEXTS.index, arguments)]
                requests.append(f"({' '.join(map(str, numbers))})")
            direct.append(f"(lambda ({params}) ({row.name} {params}))")
    program = DRIVER.format(
        samples=" ".join(f"(lambda () {text})" for text in TEXTS),
        direct="\n".join(direct),
        as_values=" ".join(row.name for row in ROWS),
    )
    executable, lines = build_scheme(program, folder), []
    while len(lines) < len(calls):
        lines += answers(executable, requests[len(lines) :])
    return [(*call, line.split()) for call, line in zip(calls, lines, strict=True)]


def test_no_call_ends_the_program(outcomes):
    assert [(text, ways) for text, _, ways in outcomes if "status" in ways] == []


def test_wrong_arguments_raise(outcomes):
    assert sum(must_raise for _, must_raise, _ in outcomes) > 10_000
    assert [text for text, must_raise, ways in outcomes if must_raise and "returned" in ways] == []


def test_a_primitive_and_its_value_agree(outcomes):
    differing = [text for text, _, ways in outcomes if len(set(ways)) > 1]
    # A file can be deleted only once.
    assert [text for text in differing if "delete-file" not in text] == []
