"""The list procedures of R7RS, SRFI 1 and SRFI 132."""

import re
from itertools import product

import pytest

from support import ROOT, check_expressions

HELPERS = """
(define hidden (vector #f))
(define (hide x) (vector-set! hidden 0 x) (vector-ref hidden 0))
(define (ring . items)
  (let ((copy (list-copy items)))
    (set-cdr! (list-tail copy (- (length copy) 1)) copy)
    copy))
(define trail '())
(define (note x) (set! trail (cons x trail)) x)
(define (noted) (let ((all (reverse trail))) (set! trail '()) all))
(define-syntax results
  (syntax-rules () ((_ e) (call-with-values (lambda () e) list))))
"""


def table(text):
    return [tuple(line.rsplit(" => ", 1)) for line in text.strip().splitlines()]


R7RS = table("""
(map (hide null?) '(() (1) #f)) => (#t #f #f)
(map list? (list '() '(1) '(1 . 2) 5 (ring 1 2))) => (#t #t #f #f #f)
(length (hide '(1 2 3))) => 3
(length (make-list 1000 0)) => 1000
(length (hide '(1 . 2))) => error
(length (cons 0 (apply ring (make-list 1000 0)))) => error
(make-list 2 'x) => (x x)
(make-list -1) => error
(make-list (- (expt 2 60) 1)) => error
(let* ((a (list 1 2)) (b (list-copy a))) (list b (eq? (cdr a) (cdr b)))) => ((1 2) #f)
(list (list-copy '(1 2 . 3)) (list-copy 5)) => ((1 2 . 3) 5)
(list-copy (ring 1)) => error
(list (append) (append 5) (append '(1) 2) (append '(1) '() '(2) '(3))) => (() 5 (1 . 2) (1 2 3))
(apply (hide append) '((1) (2) 3)) => (1 2 . 3)
(let ((tail (list 2))) (eq? tail (cdr (append '(1) tail)))) => #t
(append (hide '(1 . 2)) '()) => error
(append (ring 1) '()) => error
(reverse (hide '(1 (2 3) 4))) => (4 (2 3) 1)
(reverse (ring 1 2 3)) => error
(list (list-tail (hide '(1 2 . 3)) 2) (list-tail (hide 5) 0)) => (3 5)
(list-tail '(1) 2) => error
(list-tail '(1) -1) => error
(list (list-ref (hide '(a b)) 1) (list-ref (ring 'a 'b) 5)) => (b b)
(list-ref '(a b) 2) => error
(let ((items (list 1 2))) (list-set! items 1 'x) items) => (1 x)
(list-set! (list 1) 1 0) => error
(list (memq (hide 'b) '(a b c)) (memq (hide 'x) '(a))) => ((b c) #f)
(list (memv (hide 1/2) '(0.5 1/2)) (memv (hide 1) '(1.0))) => ((1/2) #f)
(memv (expt (hide 10) 30) (list 1 (expt 10 30))) => (1000000000000000000000000000000)
(list (member (list 1) '(0 (1))) (member (hide "b") '("a" "b"))) => (((1)) ("b"))
(list (member 2.0 '(1 2) =) (member 2 '(1 2 3) <)) => ((2) (3))
(memq 'x (ring 'a 'b)) => error
(member "x" (ring "a")) => error
(member 9 (ring 1 2 3) =) => error
(member 9 (ring 1) =) => error
(car (member 3 (ring 1 2 3) =)) => 3
(memq (hide 'x) '(a . b)) => error
(list (assq (hide 'b) '((a 1) (b 2))) (assq (hide 'c) '((a 1)))) => ((b 2) #f)
(assv (hide 1/2) '((0.5 a) (1/2 b))) => (1/2 b)
(list (assoc (list 1) '(((1) . a))) (assoc 2.0 '((1 a) (2 b)) =)) => (((1) . a) (2 b))
(assq 'x '(5)) => error
(assoc 1 '(5) =) => error
(assv 1 (ring '(2))) => error
(begin (map note (hide '(1 2 3))) (noted)) => (1 2 3)
(map + (hide '(1 2 3)) '(10 20)) => (11 22)
(map + (hide '(1 2)) (ring 10) '(100 200 300)) => (111 212)
(map + (hide '(1 2)) (ring 10) '(100 200 300) '(0 1)) => (111 213)
(map + (hide '(1 2)) '(1 2) '(1 . 2)) => error
(for-each + (hide '(1 2)) '(1 . 2) '(1 2)) => error
(map (lambda (n) (length (make-list n 0))) (hide '(0 1 512 513 300000))) => (0 1 512 513 300000)
(map car (hide 5)) => error
(map + (hide '(1 . 2)) '(1 2)) => error
(map (hide 5) (hide '())) => error
(length (map - (make-list 300000 1))) => 300000
(begin (for-each note (hide '(1 2))) (noted)) => (1 2)
(begin (for-each (lambda (a b) (note (+ a b))) (hide '(1 2)) '(3 4 5)) (noted)) => (4 6)
(begin (for-each (lambda all (note all)) (hide '(1)) '(2) '(3 4)) (noted)) => ((1 2 3))
(for-each - (hide '(1 . 2))) => error
(cadr (hide '(1))) => error
(let ((pair (cons 1 2))) (set-car! pair 3) (list (pair? pair) pair)) => (#t (3 . 2))
""")

REENTERED_MAP = """
(let ((again #f) (seen '()))
  (let ((items (map (lambda (x) (call/cc (lambda (k) (when (= x 2) (set! again k)) x)))
                    (hide '(1 2 3)))))
    (set! seen (cons items seen))
    (if (null? (cdr seen)) (again 20) seen)))
"""


def cxr_check(path):
    tree = "x"
    for step in path:
        tree = f"({tree} . 0)" if step == "a" else f"(0 . {tree})"
    return f"(c{''.join(path)}r (hide '{tree}))", "x"


@pytest.mark.parametrize("flags", [(), ("-O0",)])
def test_r7rs(flags):
    cxrs = [cxr_check(path) for depth in (2, 3, 4) for path in product("ad", repeat=depth)]
    checks = [*R7RS, *cxrs, (REENTERED_MAP, "((1 20 3) (1 2 3))")]
    check_expressions(checks, HELPERS, flags)


SRFI_1 = table("""
(list (xcons 1 2) (cons* 1) (cons* 1 2 '(3))) => ((2 . 1) 1 (1 2 3))
(list-tabulate 3 -) => (0 -1 -2)
(take (circular-list 1 2) 5) => (1 2 1 2 1)
(list (iota 0) (iota 3) (iota 2 5) (iota 3 0 -1/2)) => (() (0 1 2) (5 6) (0 -1/2 -1))
(iota -1) => error
(map proper-list? (list '(1) '(1 . 2) (ring 1))) => (#t #f #f)
(map circular-list? (list '(1) '(1 . 2) (ring 1))) => (#f #f #t)
(map dotted-list? (list '(1) '(1 . 2) 5 (ring 1))) => (#f #t #t #f)
(list (not-pair? 1) (not-pair? '(1)) (null-list? '()) (null-list? '(1))) => (#t #f #t #f)
(null-list? 5) => error
(list (list= =) (list= = '(1) '(1.0) '(1)) (list= = '(1) '(1 2))) => (#t #t #f)
(map (lambda (f) (f (iota 10))) (list first second third fourth fifth)) => (0 1 2 3 4)
(map (lambda (f) (f (iota 10))) (list sixth seventh eighth ninth tenth)) => (5 6 7 8 9)
(third '(1 2)) => error
(results (car+cdr '(1 . 2))) => (1 2)
(list (take '(1 2 . 3) 2) (drop '(1 2 . 3) 2)) => ((1 2) 3)
(take '(1) 2) => error
(drop '(1) -1) => error
(list (take-right '(1 2 3 . 4) 2) (drop-right '(1 2 3 . 4) 2)) => ((2 3 . 4) (1))
(take-right (ring 1) 1) => error
(list (take! (iota 3) 2) (take! (iota 3) 0) (drop-right! (iota 3) 1)) => ((0 1) () (0 1))
(list (results (split-at '(1 2) 1)) (results (split-at! (iota 2) 1))) => (((1) (2)) ((0) (1)))
(list (last '(1 2)) (last-pair '(1 2 . 3))) => (2 (2 . 3))
(last '()) => error
(last (ring 1)) => error
(list (length+ '(1 2)) (length+ (ring 1))) => (2 #f)
(list (concatenate '((1) (2) 3)) (concatenate! (list (iota 1) '() (iota 2)))) => ((1 2 . 3) (0 0 1))
(let ((a (list 1))) (append! '() a (list 2) 3) (list a (append!))) => ((1 2 . 3) ())
(list (reverse! (iota 3)) (append-reverse '(2 1) 3)) => ((2 1 0) (1 2 . 3))
(append-reverse! (list 2 1) '(3)) => (1 2 3)
(list (zip '(1 2)) (zip '(1 2) '(a b c))) => (((1) (2)) ((1 a) (2 b)))
(list (unzip1 '((1) (2))) (results (unzip2 '((1 a) (2 b))))) => ((1 2) ((1 2) (a b)))
(list (results (unzip3 '((1 2 3)))) (results (unzip4 '((1 2 3 4))))) => (((1) (2) (3)) ((1) (2) (3) (4)))
(results (unzip5 '((1 2 3 4 5)))) => ((1) (2) (3) (4) (5))
(list (count even? '(1 2 4)) (count < '(1 5 2) (ring 3))) => (2 2)
(count < (ring 1) (ring 2)) => error
(list (fold cons '() '(1 2)) (fold cons* '() '(a b) '(1 2 3))) => ((2 1) (b 2 a 1))
(fold cons* '() '(a) '(b) '(c)) => (a b c)
(fold + 0 '(1 . 2)) => error
(list (fold-right cons '() '(1 2)) (fold-right cons* '() '(a b) '(1 2 3))) => ((1 2) (a 1 b 2))
(pair-fold (lambda (pair tail) (set-cdr! pair tail) pair) '() (iota 3)) => (2 1 0)
(pair-fold-right cons '() '(a b)) => ((a b) (b))
(list (reduce - 0 '(1 2 3 4)) (reduce - 0 '()) (reduce-right - 0 '(1 2 3))) => (2 0 2)
(unfold (lambda (x) (> x 3)) square (lambda (x) (+ x 1)) 1) => (1 4 9)
(unfold not-pair? car cdr '(1 . 2) values) => (1 . 2)
(list (unfold-right null? car cdr '(1 2)) (unfold-right null? car cdr '(1) 'x)) => ((2 1) (1 . x))
(list (append-map iota '(1 2)) (append-map! list '(1 2) '(a b))) => ((0 0 1) (1 a 2 b))
(let ((a (list 1 2))) (map! + a '(10 20 30)) a) => (11 22)
(begin (map-in-order note '(1 2)) (pair-for-each note '(a b)) (noted)) => (1 2 (a b) (b))
(filter-map (lambda (x) (and (number? x) (- x))) '(a 1 2)) => (-1 -2)
(filter-map (lambda (a b) (and (< a b) b)) '(1 5) '(2 3)) => (2)
(map (lambda (f) (f odd? (iota 4))) (list filter filter! remove remove!)) => ((1 3) (1 3) (0 2) (0 2))
(begin (filter note '(1 2 3)) (noted)) => (1 2 3)
(list (results (partition odd? '(1 2 3))) (results (partition! odd? (list 1)))) => (((1 3) (2)) ((1) ()))
(list (find even? '(1 2 4)) (find even? '(1)) (find-tail even? '(1 2 3))) => (2 #f (2 3))
(find even? (ring 1 6)) => 6
(list (any - '()) (any (lambda (x) (memv x '(2 3))) '(1 2 3)) (any < '(3 1) '(2 2))) => (#f (2 3) #t)
(list (every - '()) (every - '(1 2)) (every odd? '(2 1)) (every + '(1 2) '(3 4 5))) => (#t -2 #f 6)
(list (list-index even? '(1 2)) (list-index even? '(1)) (list-index = '(1 2) '(0 2))) => (1 #f 1)
(map (lambda (f) (f odd? (list 1 2 3))) (list take-while take-while! drop-while)) => ((1) (1) (2 3))
(map (lambda (f) (results (f odd? (list 1 2)))) (list span span!)) => (((1) (2)) ((1) (2)))
(map (lambda (f) (results (f odd? (list 0 1)))) (list break break!)) => (((0) (1)) ((0) (1)))
(list (delete '(1) '((1) 2)) (delete 2 '(1 2 3) <) (delete! 1 (list 1 2))) => ((2) (1 2) (2))
(list (delete-duplicates '(a b a c b)) (delete-duplicates! (list 2 3 1) <)) => ((a b c) (2 1))
(alist-cons 'a 1 '()) => ((a . 1))
(let* ((a '((x . 1))) (b (alist-copy a))) (list b (eq? (car a) (car b)))) => (((x . 1)) #f)
(list (alist-delete 1 '((1) (2))) (alist-delete! 1 (list '(1) '(2)) <)) => (((2)) ((1)))
(list (lset<= eq?) (lset<= eq? '(a) '(b a) '(a b c)) (lset<= eq? '(a) '(b))) => (#t #t #f)
(list (lset= eq? '(a b) '(b a a)) (lset= eq? '(a) '(a b))) => (#t #f)
(lset-adjoin eq? '(a b) 'a 'c 'd 'c) => (d c a b)
(list (lset-union eq? '(a b) '(b c d)) (lset-union! eq?)) => ((d c a b) ())
(list (lset-intersection eq? '(a b c) '(c a)) (lset-intersection! eq? (list 'a) '())) => ((a c) ())
(list (lset-difference eq? '(a b c) '(a) '(c)) (lset-difference! eq? (list 'a))) => ((b) (a))
(list (lset-xor eq? '(a b) '(b c)) (lset-xor! eq? (list 'a) (list 'a) (list 'a))) => ((a c) (a))
(results (lset-diff+intersection eq? '(a b c) '(b))) => ((a c) (b))
(results (lset-diff+intersection! eq? (list 'a) '(a))) => (() (a))
""")  # noqa: E501

SORTING_HELPERS = """
(define (by-car a b) (< (car a) (car b)))
(define (by-both a b) (or (by-car a b) (and (= (car a) (car b)) (< (cdr a) (cdr b)))))
(define (scrambled n) (list-tabulate n (lambda (i) (cons (modulo (* i i 7919) 23) i))))
(define (sorts-stably? sort)
  (every (lambda (n)
           (let ((sorted (sort by-car (scrambled n))))
             (and (list-sorted? by-both sorted)
                  (lset= equal? sorted (scrambled n))
                  (= n (length sorted)))))
         (cons 500 (iota 30))))
(define (comparisons items)
  (let* ((count 0)
         (sorted (list-sort (lambda (a b) (set! count (+ count 1)) (< a b)) items)))
    (and (list-sorted? < sorted) count)))
(define (selects-every-rank? n)
  (let ((items (map car (scrambled n))))
    (equal? (list-tabulate n (lambda (rank) (vector-select! < (list->vector items) rank)))
            (list-sort < items))))
(define (on-vector sort)
  (lambda (less? items) (vector->list (sort less? (list->vector items)))))
(define (in-place sort!)
  (lambda (less? items) (sort! less? items) items))
"""

SRFI_132 = table("""
(map (lambda (items) (list-sorted? < items)) '(() (1) (1 1 2) (1 3 2))) => (#t #t #t #f)
(every sorts-stably? (list list-sort list-stable-sort list-sort! list-stable-sort!)) => #t
(every sorts-stably? (map on-vector (list vector-sort vector-stable-sort))) => #t
(every sorts-stably? (map on-vector (map in-place (list vector-sort! vector-stable-sort!)))) => #t
(list-sort > '(1 3 2)) => (3 2 1)
(list-sort < (ring 1)) => error
(list-sort '(1) <) => error
(list-merge by-car '((1 . a) (2 . a)) '((1 . b))) => ((1 . a) (1 . b) (2 . a))
(list-merge! by-car (list '(1 . a) '(2 . a)) (list '(1 . b))) => ((1 . a) (1 . b) (2 . a))
(list (vector-sorted? < #(3 1 2)) (vector-sorted? < #(3 1 2) 1) (vector-sorted? < #(3 1) 0 1)) => (#f #t #t)
(list (vector-sort < #(4 3 2 1) 1) (vector-sort < #(4 3 2 1) 1 3)) => (#(1 2 3) #(2 3))
(let ((v (vector 4 3 2 1))) (vector-sort! < v 1 3) v) => #(4 2 3 1)
(let ((v (vector 3 2 'x))) (guard (e (#t v)) (vector-sort! < v))) => #(3 2 x)
(vector-sort < #(1) 0 2) => error
(list (vector-merge < #(1 3) #(2)) (vector-merge < #(9 1 3) #(0 2 9) 1 3 1 2)) => (#(1 2 3) #(1 2 3))
(let ((v (make-vector 3 0))) (vector-merge! < v #(2) #(1)) v) => #(1 2 0)
(let ((v (make-vector 3 0))) (vector-merge! < v #(9 2) #(1) 1 1) v) => #(0 1 2)
(vector-merge! < (vector 0) #(1) #(2)) => error
(list-sort by-car '((3 . a) (2 . b) (2 . c) (1 . d))) => ((1 . d) (2 . b) (2 . c) (3 . a))
(map comparisons (list (iota 1000) (iota 1000 0 -1))) => (999 999)
(< (comparisons (cons 500 (iota 1000))) 1600) => #t
(< (comparisons (append (iota 5000) (map car (scrambled 60)))) 11000) => #t
(let ((items (list 1 1 2 1))) (list (list-delete-neighbor-dups = items) items)) => ((1 2 1) (1 1 2 1))
(map (lambda (items) (list-delete-neighbor-dups! = items)) (list '() (list 1 1.0 2 2))) => (() (1 2))
(vector-delete-neighbor-dups = #(1 1 2 2 3 3) 1 4) => #(1 2)
(let* ((v (vector 0 0 1 1 2)) (end (vector-delete-neighbor-dups! = v 1))) (list end v)) => (4 #(0 0 1 2 2))
(list-delete-neighbor-dups = 1) => error
(map (lambda (v) (vector-find-median < v 'none)) '(#() #(3 1 2) #(4 1 3 2))) => (none 2 5/2)
(let* ((v (vector 4 1 3 2)) (median (vector-find-median! < v #f list))) (list median v)) => ((2 3) #(1 2 3 4))
(every selects-every-rank? (cons 200 (iota 20))) => #t
(let* ((v (vector 9 5 7 6 0)) (item (vector-select! < v 2 1 4))) (list item (vector-ref v 0))) => (7 9)
(vector-select! <= (make-vector 50 1) 7) => 1
(vector-select! < (vector 1) 1) => error
(let ((v (vector 9 5 1 7 2))) (vector-separate! < v 2 1) (vector-sort < v 0 3)) => #(1 2 9)
(let ((v (vector 2 1))) (vector-separate! < v 2) (vector-sort < v)) => #(1 2)
(vector-separate! < (vector 1) 2) => error
""")  # noqa: E501


def test_srfis():
    imports = "(import (scheme base) (scheme write) (srfi 1) (srfi 132))"
    check_expressions([*SRFI_1, *SRFI_132], imports + HELPERS + SORTING_HELPERS)


@pytest.mark.parametrize(("number", "count"), [(1, 149), (132, 22)])
def test_every_export_is_checked(number, count):
    source = (ROOT / f"runtime/lib/srfi/{number}.sld").read_text()
    exports = re.sub(";.*", "", re.search(r"\(export([^)]*)\)", source)[1]).split()
    checks = " ".join(expression for expression, _ in [*R7RS, *SRFI_1, *SRFI_132])
    checked = set(re.split(r"[\s()]+", checks))
    assert len(set(exports)) == count
    cxrs = {name for name in exports if re.fullmatch("c[ad]{2,4}r", name)}
    assert set(exports) - checked - cxrs == set()
