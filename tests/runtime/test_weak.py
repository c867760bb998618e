"""What the collector reclaims or moves unseen: ephemerons, symbols, large objects, ports in memory
and deep stacks. And the hashing of tables, which must not notice."""

import re

import pytest

from support import build_scheme, run

PROGRAM = r"""
(import (schemeopt primitives) (schemeopt syntax) (srfi 69))

(define size (string->number (list-ref (command-line) 2)))
(define (show . items) (write items))
(define (tabulate count make)
  (do ((i (- count 1) (- i 1)) (all '() (cons (make i) all))) ((< i 0) all)))
(define (repeat count visit) (do ((i 0 (+ i 1))) ((= i count)) (visit i)))
(define (count-true items) (if (null? items) 0 (+ (if (car items) 1 0) (count-true (cdr items)))))
(define sink #f)
(define (churn) (repeat (* 50 size) (lambda (i) (set! sink (make-vector 9 i)))))
(define (name i) (string-append "name-" (number->string i)))
(define (symbol i) (string->symbol (name i)))

;; Each value leads to the next key, and to its own. The ephemerons are made in a shuffled order.
(define (chain first)
  (let ((keys (list->vector (cons first (tabulate size list)))))
    (tabulate size (lambda (i)
                     (let ((at (modulo (* i 7) size)))
                       (%make-ephemeron (vector-ref keys at) (vector-copy keys at (+ at 2))))))))

(define (ephemerons)
  (define (intact? link)
    (and (not (%ephemeron-broken? link))
         (eq? (%ephemeron-key link) (vector-ref (%ephemeron-value link) 0))))
  (set! sink (list 'first))
  (let* ((first sink)
         (links (chain first))
         (young (%make-ephemeron (make-vector size) 1))
         (lasting (%make-ephemeron 5 (list (symbol 5)))))
    (churn)
    (show (%ephemeron-broken? young) (%ephemeron-key young))
    (%collect)
    (show (count-true (map intact? links)))
    (%keep-alive first)
    (%collect)
    (show (count-true (map intact? links)) (%broken-ephemeron-count) (%ephemeron-value lasting))))

;; A symbol is held in each kind of place, while others come and go.
(define (symbols)
  (let ((table (make-hash-table eq?))
        (big (make-vector 300000 (symbol 1)))
        (closure (let ((held (symbol 2))) (lambda () held)))
        (weak (%make-ephemeron 0 (symbol 3)))
        (text (symbol->string (symbol 4)))
        (codes (list (hash (symbol 5)) (hash (list (symbol 5)))))
        (local (symbol 6)))
    (set! sink closure)
    (hash-table-set! table (symbol 0) 'found)
    (repeat size (lambda (i)
                   (unless (string=? (symbol->string (symbol (+ i 10))) (name (+ i 10))) (show i))))
    (show (hash-table-ref table (symbol 0)) (eq? (vector-ref big 7) (symbol 1)) (sink)
          (%ephemeron-value weak) text
          (equal? codes (list (hash (symbol 5)) (hash (list (symbol 5)))))
          (eq? local (symbol 6)) (eq? 'name-7 (symbol 7)))))

;; One large vector in eight lives on, with young elements and an identity.
(define (large)
  (let ((table (make-hash-table eq?)))
    (repeat size (lambda (i)
                   (set! sink (make-vector (+ 17000 i) (list i)))
                   (when (= 0 (modulo i 8)) (hash-table-set! table sink i))
                   (when (= 0 (modulo i 29)) (%collect))))
    (show (count-true (hash-table-fold
                       table
                       (lambda (key i all)
                         (cons (and (equal? (vector-ref key 16999) (list i))
                                    (hash-table-exists? table key))
                               all))
                       '())))))

(define (temporaries)
  (let ((live (tabulate 1000000 list)))
    (repeat 400 (lambda (i) (set! sink (make-vector size i))))
    (show (length live))))

;; Each port moves, and outgrows its first buffer, while it is in use.
(define (ports)
  (let* ((text (apply string-append (tabulate size (lambda (i) (string-append "λ" (name i) "\n")))))
         (in (open-input-string text))
         (whole (open-input-string text))
         (faulty (open-input-string (string-append text " )")))
         (out (open-output-string)))
    (do ((line (read-line in) (read-line in))) ((eof-object? line))
      (write-string line out)
      (newline out)
      (set! sink (make-vector 2000)))
    (show (string=? text (get-output-string out))
          (string=? text (read-string (* 2 (string-length text)) whole))
          (guard (e (#t (error-object-message e))) (let more () (read faulty) (more))))))

;; The continuation is captured at the bottom, and returned to twice.
(define (deep)
  (let* ((again #f)
         (sum (let down ((n size))
                (if (= n 0)
                    (call/cc (lambda (k) (set! again k) 0))
                    (let ((mine (list n))) (set! sink mine) (+ (down (- n 1)) (car mine)))))))
    (show sum)
    (when (even? sum) (again 1))))

;; The keys differ only at their ends, and the table must find that out.
(define (alike)
  (let* ((comparisons 0)
         (table (make-hash-table (lambda (a b) (set! comparisons (+ comparisons 1)) (equal? a b))))
         (margin (make-string 500 #\a)))
    (repeat size (lambda (i)
                   (hash-table-set! table (append (make-list 300 0) (list i)) i)
                   (hash-table-set! table (string-append margin (name i) margin) i)))
    (let ((copy (hash-table-copy table)))
      (show (hash-table-ref copy (append (make-list 300 0) (list 2))) (hash-table-size copy)
            (equal? (hash-table-values copy) (tabulate (* 2 size) (lambda (i) (quotient i 2))))
            (< comparisons 100)))))

(define (codes)
  (make-hash-table)
  (show (%table-hash-eqv 42) (%table-hash-equal "text" 16) (%table-hash-equal '(1) 16)
        (%table-hash-eqv (expt 10 30)))
  (newline)
  (show (hash 42) (string-hash "some longer text") (hash '(1 #(2.5 #\a) "b")) (hash (expt 10 30))))

(case (string->symbol (cadr (command-line)))
  ((ephemerons) (ephemerons)) ((symbols) (symbols)) ((large) (large)) ((ports) (ports))
  ((temporaries) (temporaries)) ((deep) (deep)) ((alike) (alike)) ((codes) (codes)))
(when (equal? sink (command-line)) (show sink))
"""

SYMBOLS = '(found #t name-2 name-3 "name-4" #t #t #t)'
STRAY = '(#t #t "read: nothing is open to close at line {}, column 2")'


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build_scheme(PROGRAM, tmp_path_factory.mktemp("weak"))


@pytest.mark.parametrize(
    ("scenario", "size", "stress", "expected"),
    [
        ("ephemerons", 1000, 0, "(#t #f)(1000)(0 1001 (name-5))"),
        ("ephemerons", 20, 1, "(#t #f)(20)(0 21 (name-5))"),
        ("symbols", 500_000, 0, SYMBOLS),
        ("symbols", 3000, 1, SYMBOLS),
        ("large", 400, 0, "(50)"),
        ("large", 80, 1, "(10)"),
        ("ports", 5000, 0, STRAY.format(5001)),
        ("ports", 100, 1, STRAY.format(101)),
        ("alike", 500, 0, "(2 1000 #t #t)"),
    ],
)
def test_in_a_small_heap(program, scenario, size, stress, expected):
    env = {"SCHEMEOPT_GC_STRESS": str(stress), "SCHEMEOPT_HEAP_LIMIT": "16M"}
    result = run([program, scenario, size], env=env)
    assert (result.stdout, result.stderr) == (expected, "")


@pytest.mark.parametrize("limit", ["1G", "100M"], ids=["frames stay", "frames move"])
def test_a_deep_stack_can_be_captured(program, limit):
    result = run([program, "deep", 1_500_000], env={"SCHEMEOPT_HEAP_LIMIT": limit})
    assert (result.stdout, result.stderr) == ("(1125000750000)(1125000750001)", "")


@pytest.mark.parametrize("size", [20_000, 100_000])
def test_large_temporaries_die_young(program, size):
    report = run([program, "temporaries", size], env={"SCHEMEOPT_STATS": "1"}).stderr
    assert int(re.search(r"major collections +(\d+)", report)[1]) <= 4


def test_only_the_tables_own_hashes_change_between_runs(program):
    (first, exported), (second, _) = [run([program, "codes", 0]).stdout.split("\n") for _ in "12"]
    assert all(a != b for a, b in zip(first.split(), second.split(), strict=True))
    # As release 0.1.0 gives them.
    assert exported == "(42 810430486216386444 115280151584914195 1052441831181014942)"
