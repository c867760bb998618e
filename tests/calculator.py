"""One long-running program that evaluates calls of primitives, so that a test can make thousands.

Its arguments come from `read`, so the compiler can fold nothing.
"""

import atexit
import subprocess
import tempfile
from fractions import Fraction
from functools import cache

from hypothesis import strategies as st

from schemeopt.base.datum import Complex, Symbol
from schemeopt.base.notation import write_datum
from schemeopt.front.reader.parser import read
from schemeopt.front.reader.syntax import to_datum
from schemeopt.primitives import PRIMITIVES, numbers

from support import build_scheme

ERROR = Symbol("error")

_PROGRAM = """
(import (scheme base) (scheme case-lambda) (scheme read) (scheme write) (schemeopt primitives))
(define procedures (list {entries}))
(define (evaluate form)
  (cond ((not (pair? form)) form)
        ((eq? (car form) 'quote) (cadr form))
        (else (apply (cdr (assq (car form) procedures)) (map evaluate (cdr form))))))
(define (results form)
  (call-with-values (lambda () (evaluate form)) (case-lambda ((one) one) (all all))))
(do ((form (read) (read))) ((eof-object? form))
  (write (guard (condition ((error-object? condition) 'error)) (results form)))
  (newline)
  (flush-output-port))
"""


@cache
def _executable():
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    names = [name for name, row in PRIMITIVES.items() if row.fold or row in numbers.ROWS]
    entries = "\n".join(f"(cons '{name} {name})" for name in names)
    return build_scheme(_PROGRAM.format(entries=entries), folder.name)


@cache
def _process():
    process = subprocess.Popen(
        [_executable()], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    )
    atexit.register(process.communicate)
    return process


def evaluate(expression):
    """What `write` prints for nested calls. Several results make a list; an error is `error`."""
    process = _process()
    process.stdin.write(expression + "\n")
    process.stdin.flush()
    line = process.stdout.readline()
    if not line:
        _process.cache_clear()
    assert line, f"exit status {process.wait()} at {expression}"
    return line.removesuffix("\n")


def call_text(name, *arguments):
    quoted = "".join(f" '{write_datum(argument)}" for argument in arguments)
    return evaluate(f"({name}{quoted})")


def parse(text):
    (syntax,) = read(text, "result")
    return to_datum(syntax)


def call(name, *arguments):
    return parse(call_text(name, *arguments))


def table(text):
    """Lines of `expression => result`."""
    return [tuple(map(str.strip, line.split(" => "))) for line in text.splitlines() if line.strip()]


def simplest(fraction):
    return fraction.numerator if fraction.denominator == 1 else fraction


_BOUNDARIES = (0, 31, 32, 35, 52, 53, 54, 59, 60, 61, 63, 64, 65, 127, 128, 192, 640, 1023, 1024)
_SIGNS = st.sampled_from((1, -1))

integers = st.one_of(
    st.integers(-40, 40),
    st.integers(-(2**61), 2**61),
    st.builds(
        lambda sign, power, offset: sign * 2**power + offset,
        _SIGNS,
        st.sampled_from(_BOUNDARIES),
        st.integers(-2, 2),
    ),
    st.builds(lambda sign, data: sign * int.from_bytes(data), _SIGNS, st.binary(max_size=150)),
    st.builds(lambda n, zeros: n << zeros, st.integers(), st.integers(0, 700)),
)
rationals = integers | st.builds(Fraction, integers, integers.filter(bool)).map(simplest)
flonums = st.one_of(
    st.floats(allow_nan=False),
    st.floats(-4, 4),
    st.integers(-(2**62), 2**62).map(float),
    st.integers(-20, 20).map(lambda n: n / 2),
    st.sampled_from([float(text) for text in ("nan", "inf", "-inf", "-0.0", "5e-324")]),
)
reals = rationals | flonums
exact_compnums = st.builds(Complex, rationals, rationals.filter(bool))
compnums = exact_compnums | st.builds(Complex, flonums, flonums)
