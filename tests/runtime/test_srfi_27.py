"""Every name of SRFI 27."""

from calculator import table

from support import check_expressions

PRELUDE = """
(import (scheme base) (scheme write) (srfi 27))
(define (draws count next)
  (do ((i 0 (+ i 1)) (all '() (cons (next) all))) ((= i count) all)))
(define (sample source)
  (let ((next (random-source-make-integers source))) (draws 4 (lambda () (next 1000000)))))
(define (seeded i j)
  (let ((source (make-random-source))) (random-source-pseudo-randomize! source i j) source))
(define (randomized)
  (let ((source (make-random-source))) (random-source-randomize! source) source))
(define (fills-sixths-evenly? next)
  (let ((counts (make-vector 6 0)))
    (do ((i 0 (+ i 1))) ((= i 6000))
      (let ((sixth (exact (floor (* 6 (next))))))
        (vector-set! counts sixth (+ (vector-ref counts sixth) 1))))
    (< 880 (apply min (vector->list counts)) (apply max (vector->list counts)) 1120)))
(define (replays? source)
  (let* ((state (random-source-state-ref source)) (first (sample source)))
    (random-source-state-set! source state)
    (equal? first (sample source))))
(define (first-word-from-1-2-3-4)
  (let ((source (make-random-source)) (state (make-bytevector 32 0)))
    (for-each (lambda (i) (bytevector-u8-set! state (* 8 i) (+ i 1))) '(0 1 2 3))
    (random-source-state-set! source state)
    ((random-source-make-integers source) (- (expt 2 64) 1))))
(define big (* 3 (expt 2 127)))
"""

CHECKS = """
(fills-sixths-evenly? (lambda () (/ (random-integer 6) 6))) => #t
(fills-sixths-evenly? (lambda () (/ (random-integer big) big))) => #t
(fills-sixths-evenly? random-real) => #t
(fills-sixths-evenly? (random-source-make-reals (seeded 1 1))) => #t
(fills-sixths-evenly? (random-source-make-reals (seeded 1 2) 1e-30)) => #t
(draws 3 (random-source-make-reals (seeded 1 3) 1/2)) => (1/2 1/2 1/2)
(random-source-make-reals default-random-source 1) => error
(random-integer 1) => 0
(random-integer 0) => error
(random-integer 2.0) => error
(list (random-source? default-random-source) (random-source? 1)) => (#t #f)
(equal? (sample (make-random-source)) (sample (make-random-source))) => #t
(equal? (sample (seeded 1 2)) (sample (seeded 1 2))) => #t
(equal? (sample (seeded 1 2)) (sample (seeded 2 1))) => #f
(seeded -1 0) => error
(equal? (sample (randomized)) (sample (randomized))) => #f
(replays? default-random-source) => #t
(random-source-state-set! default-random-source (make-bytevector 32 0)) => error
(random-source-state-ref 'source) => error
(first-word-from-1-2-3-4) => 41943041
"""


def test_every_name():
    check_expressions(table(CHECKS), PRELUDE)
