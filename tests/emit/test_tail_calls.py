"""No Scheme tail call may become a C call: read the object code."""

import platform
import re

import pytest

from support import build_scheme, run

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="reads x86-64 code")

# Every call in a procedure named tail-... is a tail call. Each shape is one that could cost the
# C compiler its sibling call: many arguments, doubles, a rest list, a helper with a buffer.
PROGRAM = """
(define table (make-vector 1 #f))
(define (tail-known n a) (if (= n 0) a (tail-wide (- n 1) a 2 3 4 5 6 7 8 9 10 11)))
(define (tail-wide n a b c d e f g h i j k)
  (if (pair? a) (tail-known n (list b c d e f g h i j k)) (tail-unknown n (+ a k) f)))
(define (tail-unknown n a f) (if (odd? n) (f n a) (f n a 1 2 3 4 5 6 7 8)))
(define (tail-rest n . more) (if (null? more) (tail-rest n n n) (apply tail-known n more)))
(define (tail-doubles n x y) (if (> x y) (tail-halves (- n 1) (* x 0.5) y) (tail-known n x)))
(define (tail-halves n x y) (if (= n 0) (tail-rest x) (tail-doubles n (sqrt (abs x)) (+ y 1.5))))
(define (tail-helper f s) (f (string-append s s s) (vector s s) (* 3 (string-length s))))
(define (tail-capture f) (call/cc f))
(define (tail-values f g) (apply f (list g)))
(define (tail-closure a) (define (tail-inner f) (f a tail-inner)) tail-inner)
(define tail-cases (case-lambda ((f) (f)) ((f a) (f a)) ((f . more) (apply f more))))
(define (returning f) (cons (f) (returning f)))
(raise (list tail-known tail-wide tail-unknown tail-rest tail-doubles tail-halves tail-helper
             tail-capture tail-values tail-closure tail-cases returning))
"""
SCHEME_CALL = re.compile(r"\bcallq?\s+(\*|\S+ <(proc_\w+|scm_apply|scm_call_cc\w*)>)")


def disassemble(executable):
    listing = run(["objdump", "-d", "--no-show-raw-insn", executable]).stdout
    return dict(re.findall(r"^\S+ <([\w.]+)>:\n(.*?)\n\n", listing, re.M | re.S))


@pytest.mark.parametrize("flags", [(), ("-O0",), ("--callee-saves", "0"), ("-g",)], ids=str)
def test_no_tail_call_is_a_c_call(tmp_path, flags):
    code = disassemble(build_scheme(PROGRAM, tmp_path, *flags))
    tails = [name for name in code if name.startswith("proc_tail_")]
    assert len(tails) >= 12
    assert [name for name in [*tails, "scm_apply"] if SCHEME_CALL.search(code[name])] == []
    # The pattern does find a call that returns.
    assert SCHEME_CALL.search(code["proc_returning_1"])
