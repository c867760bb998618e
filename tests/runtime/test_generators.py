"""SRFI 158: generators and accumulators."""

from library_checks import BLAMED, blames, results, unchecked_exports

from support import check_expressions

PRELUDE = f"""
(import (scheme base) (scheme write) (scheme generator) (srfi 158) (only (srfi 1) unfold))
{BLAMED}
(define g generator)
(define (all . sources) (map (lambda (source) (generator->list source 6)) sources))
(define (unused) (error "it was called"))
(define (fed accumulator . items) (for-each accumulator items) (accumulator (eof-object)))
"""

CHECKS = r"""
(all (g) (circular-generator 1 2) (list->generator '(a))) => (() (1 2 1 2 1 2) (a))
(all (make-iota-generator 2) (make-iota-generator 2.0 1 0.5)) => ((0 1) (1.0 1.5))
(all (make-range-generator 1) (make-range-generator 1 4.5 2)) => ((1 2 3 4 5 6) (1 3))
(let ((source (make-coroutine-generator (lambda (yield) (yield 1) (yield 2) 3))))
  (all source source))
  => ((1 2) ())
(all (vector->generator #(a b c) 1) (reverse-vector->generator #(a b c) 0 2)) => ((b c) (b a))
(all (string->generator "aλc" 1 2) (bytevector->generator #u8(1 2))) => ((#\λ) (1 2))
(all (make-for-each-generator vector-for-each #(1 2)) (make-unfold-generator null? car cdr '(3)))
  => ((1 2) (3))
(all (gcons* 1 2 (g 3)) (gappend) (gappend (g 1) (g) (g 2)) (gflatten (g '(1 2) '() '(3))))
  => ((1 2 3) () (1 2) (1 2 3))
(all (ggroup (g 1 2 3) 2) (ggroup (g 1 2 3) 2 'x) (ggroup (g) 2 'x))
  => (((1 2) (3)) ((1 2) (3 x)) ())
(all (gmerge < (g 1 4) (g 1.0 2) (g) (g 0 4.0))) => ((0 1 1.0 2 4 4.0))
(all (gmap - (g 1)) (gmap cons (g 1 2) (g 3))) => ((-1) ((1 . 3)))
(all (gcombine (lambda (a b sum) (values sum (+ a b sum))) 0 (g 1 2 3) (g 10 20 30))) => ((0 11 33))
(map (lambda (by) (generator->list (by odd? (g 1 2 3))))
  (list gfilter gremove gtake-while gdrop-while)) => ((1 3) (2) (1) (2 3))
(all (gstate-filter (lambda (item most) (values (> item most) (max item most))) 0 (g 2 1 3)))
  => ((2 3))
(all (gtake (g 1) 2) (gtake (g 1) 2 'x) (gtake unused 0) (gdrop (g 1 2) 1) (gdrop (g 1) 2))
  => ((1) (1 x) () (2) ())
(all (gdelete "a" (g "a" "b")) (gdelete 2 (g 1 3) <) (gdelete-neighbor-dups (g 1 1 2 1)))
  => (("b") (1) (1 2 1))
(all (gindex (g 'a 'b 'c) (g 0 2 5)) (gselect (g 'a 'b 'c) (g #f #t))) => ((a c) (b))
(procedure? (gmerge < (gdrop unused 1) (gdrop-while odd? (ggroup unused 2)))) => #t
(list (generator->reverse-list (g 1 2 3) 2) (generator->vector (g 1)) (generator->string (g #\λ)))
  => ((2 1) #(1) "λ")
(let* ((v (vector 0 0 0)) (source (g 1 2 3)) (count (generator->vector! v 1 source)))
  (list count v (source))) => (2 #(0 1 2) 3)
(list (generator-fold cons '() (g 1 2)) (generator-fold list 0 (g 1 2) (g 3))) => ((2 1) (1 3 0))
(let ((sum (sum-accumulator))) (generator-for-each sum (g 1 2)) (fed sum)) => 3
(generator-map->list + (g 1 2) (g 10 20)) => (11 22)
(map (lambda (ask) (list (ask even? (g 1 2 4)) (ask even? (g))))
  (list generator-find generator-count generator-any generator-every))
  => ((2 #f) (2 0) (#t #f) (#f #t))
(list (generator-every - (g 1 2)) (generator-unfold (g 1 2) unfold)) => (-2 (1 2))
(map (lambda (make) (fed (make) 2 3))
  (list count-accumulator list-accumulator reverse-list-accumulator vector-accumulator
  reverse-vector-accumulator bytevector-accumulator product-accumulator))
  => (2 (2 3) (3 2) #(2 3) #(3 2) #u8(2 3) 6)
(list (fed (make-accumulator max 0 -) 3 1) (fed (string-accumulator) #\a)) => (-3 "a")
(list (fed (vector-accumulator! (vector 0 0) 1) 7)
  (fed (bytevector-accumulator! (bytevector 0) 0) 7))
  => (#(0 7) #u8(7))
(fed (vector-accumulator! (vector) 0) 1) => error
(all (gindex (g 1 2 3) (g 1 1))) => error
"""

WRONG = r"""
(list->generator #(1))
(make-iota-generator 'a)
(make-range-generator 0 "9")
(make-coroutine-generator 1)
(vector->generator '(1))
(string->generator "a" 2)
(gcons* 1 2)
(gappend (g) '())
(ggroup (g) 0)
(gmap + (g) 1)
(gfilter (g) '())
(gtake (g) -1)
(generator->list '(1))
(generator->list (g) -1)
(generator->string (g 1))
(generator->vector! (vector) 1 (g))
(generator-fold + 0 '())
(make-accumulator 1 2 3)
(vector-accumulator! '() 0)
"""


def test_results_and_errors():
    check_expressions(results(CHECKS) + blames(WRONG), PRELUDE, ["-O0"])


def test_every_export_is_checked():
    assert not unchecked_exports([158], PRELUDE + CHECKS)
