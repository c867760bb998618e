"""Vectors, bytevectors and SRFI 4."""

import pytest

from support import check_expressions

VECTORS = [
    ("(map vector? (list #() (vector 1) '(1) #u8(1)))", "(#t #t #f #f)"),
    ("(map (lambda (n) (make-vector n 'a)) '(0 1 2 3))", "(#() #(a) #(a a) #(a a a))"),
    ("(vector-length (make-vector 100000))", "100000"),
    ("(make-vector -1)", "error"),
    ("(make-vector 2.0)", "error"),
    ("(make-vector (expt 2 60))", "error"),
    ("(vector-ref #(a b) 1)", "b"),
    ("(vector-ref #(a b) 2)", "error"),
    ("(vector-ref #(a b) -1)", "error"),
    ("(vector-ref #(a b) 1.0)", "error"),
    ("(after (v (vector 1 2)) (vector-set! v 1 'x))", "#(1 x)"),
    ("(vector-set! (vector) 0 0)", "error"),
    ("(list->vector '(1 2))", "#(1 2)"),
    ("(list->vector '(1 . 2))", "error"),
    ("(list->vector '#0=(1 . #0#))", "error"),
    ("(list (vector->list #(a b c)) (vector->list #(a b c) 1 2))", "((a b c) (b))"),
    ("(vector->list #(a b c) 2 1)", "error"),
    ("(list (vector-copy #(a b c) 1) (vector-copy #(a b c) 3 3))", "(#(b c) #())"),
    ("(vector-copy #(a b c) 0 4)", "error"),
    ("(after (v (vector 1 2 3 4)) (vector-copy! v 1 v 0 3))", "#(1 1 2 3)"),
    ("(after (v (vector 1 2 3 4)) (vector-copy! v 0 v 1))", "#(2 3 4 4)"),
    ("(vector-copy (after (v (big)) (vector-copy! v 1 v 0 3)) 0 5)", "#(1 1 2 3 0)"),
    ("(vector-copy (after (v (big)) (vector-copy! v 0 v 1 4)) 0 5)", "#(2 3 4 4 0)"),
    ("(vector-copy! (vector 1 2) 1 #(a b))", "error"),
    ("(vector-copy! (vector 1 2) -1 #())", "error"),
    ("(after (v (vector 1 2 3 4 5)) (vector-fill! v 'x 1 4))", "#(1 x x x 5)"),
    ("(vector-fill! (vector 1) 'x 2)", "error"),
    ("(list (vector-append) (vector-append #(1) #() #(2 3)))", "(#() #(1 2 3))"),
    ("(apply vector-append (make-list 2 #(1)))", "#(1 1)"),
    ("(vector-append #(1) '(2))", "error"),
    ("(vector-map - #(1 2))", "#(-1 -2)"),
    ("(vector-map + #(1 2 3) #(10 20))", "#(11 22)"),
    ("(vector-map list #(1 2) #(3 4) #(5))", "#((1 3 5))"),
    ("(vector-map - '(1))", "error"),
    ("(vector-map 1 #())", "error"),
    ("(visits vector-map #(1 2))", "((1) (2))"),
    ("(visits vector-for-each #(1 2))", "((1) (2))"),
    ("(visits vector-for-each #(1 2) #(3))", "((1 3))"),
    ("(visits vector-for-each #(1 2) #(3 4) #(5 6 7))", "((1 3 5) (2 4 6))"),
    ("(vector-for-each + #(1) #(1) 1)", "error"),
    (
        """(let* ((again #f) (returns '())
                  (v (vector-map (lambda (x) (call/cc (lambda (k) (if (= x 2) (set! again k)) x)))
                                 #(1 2 3))))
             (set! returns (cons v returns))
             (vector-set! v 0 (- (vector-ref v 0)))
             (if (< (length returns) 3) (again (* 10 (length returns))) returns))""",
        "(#(-1 20 3) #(-1 10 3) #(-1 2 3))",
    ),
]

BYTEVECTORS = [
    ('(map bytevector? (list #u8() "" #()))', "(#t #f #f)"),
    ("(list (make-bytevector 2) (make-bytevector 2 255))", "(#u8(0 0) #u8(255 255))"),
    ("(make-bytevector 1 256)", "error"),
    ("(make-bytevector -1)", "error"),
    ("(list (bytevector) (bytevector 1 2) (apply bytevector '(3)))", "(#u8() #u8(1 2) #u8(3))"),
    ("(bytevector -1)", "error"),
    ("(apply bytevector (make-list 2 'a))", "error"),
    ("(list (bytevector-length #u8(1 2)) (bytevector-u8-ref #u8(1 200) 1))", "(2 200)"),
    ("(bytevector-u8-ref #u8(1) 1)", "error"),
    ("(bytevector-u8-ref #u8(1) -1)", "error"),
    ("(after (b (bytevector 1 2)) (bytevector-u8-set! b 0 255))", "#u8(255 2)"),
    ("(bytevector-u8-set! (bytevector 1) 0 256)", "error"),
    ("(bytevector-copy #u8(1 2 3) 1 2)", "#u8(2)"),
    ("(bytevector-copy #u8(1) 2)", "error"),
    ("(after (b (bytevector 1 2 3)) (bytevector-copy! b 1 b 0 2))", "#u8(1 1 2)"),
    ("(bytevector-copy! (bytevector 1) 1 #u8(1))", "error"),
    ("(bytevector-append #u8(1) #u8() #u8(2))", "#u8(1 2)"),
    ("(apply bytevector-append (make-list 2 #u8(1)))", "#u8(1 1)"),
    ("(bytevector-append #(1))", "error"),
]

PRELUDE = """
(define-syntax after (syntax-rules () ((_ (name init) effect) (let ((name init)) effect name))))
(define (big) (after (v (make-vector 50000 0)) (vector-copy! v 0 #(1 2 3 4))))
(define (visits walk . vectors)
  (let ((seen '()))
    (apply walk (lambda items (set! seen (cons items seen))) vectors)
    (reverse seen)))
"""


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_vectors_and_bytevectors(level):
    env = {"SCHEMEOPT_GC_STRESS": str(int(level == "-O0"))}
    check_expressions(VECTORS + BYTEVECTORS, PRELUDE, flags=[level], env=env)


NUMERIC_PRELUDE = """
(import (scheme base) (scheme write) (srfi 4))
(define-syntax fails? (syntax-rules () ((_ call) (guard (condition (#t #t)) call #f))))
(define (exercise is? make construct size ref store! ->list list-> low high misfits)
  (let ((v (make 3 high)) (stranger (if (is? (s8vector)) (u16vector 1) (s8vector 1))))
    (store! v 1 low)
    (list (->list v) (size v) (ref v 1) (ref v 2) (size (make 2))
          (and (is? v) (not (is? stranger)) (not (is? #(1))) (not (is? 1))
               (equal? (construct high low high) v) (equal? (list-> (list high low high)) v)
               (not (equal? (construct high low low) v)) (not (equal? (construct 1) stranger))
               (fails? (ref v 3)) (fails? (ref v -1)) (fails? (store! v 3 low))
               (fails? (ref stranger 0)) (fails? (size stranger)) (fails? (->list stranger))
               (fails? (make -1)) (fails? (make (expt 2 59))) (fails? (list-> (cons low low))))
          (map (lambda (misfit)
                 (and (fails? (store! v 0 misfit)) (fails? (make 1 misfit))
                      (fails? (construct misfit))))
               misfits))))
"""


def numeric_check(tag, low, high, misfits):
    names = "T? make-T T T-length T-ref T-set! T->list list->T".replace("T", f"{tag}vector")
    return (
        f"(exercise {names} {low} {high} '({' '.join(map(str, misfits))}))",
        f"(({high} {low} {high}) 3 {low} {high} 2 #t ({' '.join('#t' for _ in misfits)}))",
    )


def test_numeric_vectors():
    checks = [numeric_check(tag, "-inf.0", "1.5", ["a", "+i"]) for tag in ("f32", "f64")]
    for bits in (8, 16, 32, 64):
        for sign, low in (("u", 0), ("s", -(2 ** (bits - 1)))):
            high = low + 2**bits - 1
            checks.append(numeric_check(f"{sign}{bits}", low, high, [low - 1, high + 1, 1.0]))
    checks += [
        ("(f64vector->list (f64vector 1 1/2 1e20 -0.0))", "(1.0 0.5 100000000000000000000.0 -0.0)"),
        ("(f32vector->list (f32vector 0.1 1e300))", "(0.10000000149011612 +inf.0)"),
        (
            "'(#s8(-1 2) #u64(18446744073709551615) #f32(0.5 1/4) #s32())",
            "(#s8(-1 2) #u64(18446744073709551615) #f32(0.5 0.25) #s32())",
        ),
        ("(list (f64vector-ref #f64(1.5 2) 1) (equal? #u16(1 2) (u16vector 1 2)))", "(2.0 #t)"),
        ("(list (equal? #u16(1) #u16(1)) (equal? #u16(1) #s16(1)))", "(#t #f)"),
        ("(list (u8vector 1) (u8vector? #u8(1)))", "(#u8(1) #t)"),
        ("(list (s16vector -1 2) (f64vector 0.5) (u32vector))", "(#s16(-1 2) #f64(0.5) #u32())"),
    ]
    check_expressions(checks, NUMERIC_PRELUDE)
