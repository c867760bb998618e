"""Recursions that run by jumps, beside what their frames must still allow."""

from pathlib import Path

import pytest

from schemeopt.base.options import Build
from schemeopt.base.source import Source
from schemeopt.pipeline import show_after

from support import run_scheme

PROGRAM = """
(define depth (read))
(define (hide f) (vector-ref (vector f car) (if (< depth 0) 1 0)))
(define (fold f n) (if (= n 0) 0 (f n (fold f (- n 1)))))
(define (wide n a b c d e f g x)
  (if (= n 0) (- a b c d e f g) (- (wide (- n 1) g a b c d e f (+ x 0.5)) (if (> x 0) 0 1))))
(define (ping n turns) (if (= n 0) (pong turns) (+ 1 (ping (- n 1) turns))))
(define pong (hide (lambda (turns) (if (= turns 0) 0 (ping 0 (- turns 1))))))
(define again #f)
(define (down n) (if (= n 0) (call/cc (lambda (k) (set! again k) 0)) (+ 1 (down (- n 1)))))
(define (two n) (if (= n 0) (values 0 0.5) (let-values (((a b) (two (- n 1)))) (values (+ a 1) b))))
(write (list (fold (hide +) depth)
             (fold (hide (lambda (n rest) (+ rest (fold (hide +) 3)))) depth)
             (wide 8 1 2 3 4 5 6 7 1.0)
             (ping 3 (* 10 depth))
             (call-with-values (lambda () (two depth)) list)))
(let ((found (down depth)))
  (write (list (- found depth)))
  (if (= found depth) (again 5)))
"""


def test_only_a_single_recursive_call_is_a_jump():
    def jumps(body):
        text = f"(define (f n) (if (< n 2) n {body})) (write (f (read)))"
        return "goto again;" in show_after("c", Source(Path("p.scm"), text), Build())

    assert jumps("(* n (f (- n 1)))")
    assert not jumps("(* (f (- n 2)) (f (- n 1)))")


@pytest.mark.parametrize(("depth", "stress"), [(50, "1"), (1000000, "0")])
def test_results(depth, stress):
    result = run_scheme(PROGRAM, stdin=str(depth), env={"SCHEMEOPT_GC_STRESS": stress})
    total = depth * (depth + 1) // 2
    assert result.stdout == f"({total} {6 * depth} -14 3 ({depth} 0.5))(0)(5)", result.stderr
