"""eq?, eqv?, equal? and booleans, and the hash tables of SRFI 69."""

from support import check_expressions

# Two expressions, and whether they are eqv? and equal?.
PAIRS = [
    ("'a", "'a", "#t #t"),
    ("2", "2.0", "#f #f"),
    ("0.0", "-0.0", "#f #f"),
    ("1e300", "(* 1e300 1)", "#t #t"),
    ("(expt 10 30)", "(expt 10 30)", "#t #t"),
    ("(expt 10 30)", "(- (expt 10 30))", "#f #f"),
    ("1/3", "(/ 2 6)", "#t #t"),
    ("1+2i", "(make-rectangular 1 2)", "#t #t"),
    ("(string #\\a)", '"a"', "#f #t"),
    ('"ab"', '"ac"', "#f #f"),
    ('"abc"', '"axc"', "#f #f"),
    ('"a"', "#u8(97 0 0 0)", "#f #f"),
    ('"a"', "(list 1)", "#f #f"),
    ("(bytevector 1)", "#u8(1)", "#f #t"),
    ("#u8(97 0 0 0)", '"a"', "#f #f"),
    ("(list 1 (vector 2 '(3)))", "'(1 #(2 (3)))", "#f #t"),
    ("'(1 #(2 (3)))", "'(1 #(2 (4)))", "#f #f"),
    ("#(1)", "#(1 2)", "#f #f"),
    ("(make-cell 1)", "(make-cell 1)", "#f #f"),
    ("car", "car", "#t #t"),
    ("'#0=(1 2 . #0#)", "'#1=(1 2 1 2 . #1#)", "#f #t"),
    ("'#0=(1 2 . #0#)", "'#1=(1 2 1 . #1#)", "#f #f"),
    ("'#0=#(#0# #0#)", "'#1=#(#1# #(#1# #1#))", "#f #t"),
    ("(ring 10007 0)", "(ring 9973 0)", "#f #t"),
    ("(ring 10007 0)", "(ring 9973 1)", "#f #f"),
    ("(nest 500000 list 'a)", "(nest 500000 list 'a)", "#f #t"),
    ("(nest 500000 vector 'a)", "(nest 500000 vector 'b)", "#f #f"),
    ("(nest 5000 twin 'a)", "(nest 5000 twin 'a)", "#f #t"),
    ("(cons (nest 5000 twin 'a) 1)", "(cons (nest 5000 twin 'a) 2)", "#f #f"),
    ("(nest 50 wide 'a)", "(nest 50 wide 'a)", "#f #t"),
    ("(make-list 300000 (long-text))", "(make-list 300000 (long-text))", "#f #t"),
]

PRELUDE = """
(import (scheme base) (scheme write) (scheme complex) (srfi 69))
(define-record-type cell (make-cell item) cell? (item cell-item))
(define (nest depth wrap core) (if (= depth 0) core (nest (- depth 1) wrap (wrap core))))
(define (twin item) (cons item item))
(define (wide item) (make-vector 5000 item))
(define (long-text) (make-string 1000000 #\\a))
(define (ring size last)
  (let* ((end (list last)) (all (append (make-list size 0) end))) (set-cdr! end all) all))
(define (compare left right)
  (when (and (equal? left right) (not (= (hash left) (hash right)))) (error "hash"))
  (when (and (eqv? left right) (not (= (hash-by-identity left) (hash-by-identity right))))
    (error "hash-by-identity"))
  (list (eqv? left right) (equal? right left)))
"""


def test_equivalence_and_its_hashes():
    checks = [(f"(compare {left} {right})", f"({answer})") for left, right, answer in PAIRS]
    checks += [
        ("(let ((p (list 1))) (list (eq? p p) (eq? p (list 1)) (eq? '() '())))", "(#t #f #t)"),
        ('(list (equal? \'(1 "a") \'(1 "a")) (equal? 1 1.0) (eqv? 1 #t))', "(#t #f #f)"),
        ("(equal? '#0=(1 . #0#) '#1=(1 1 . #1#))", "#t"),
        ("(map not '(#f #t () 0))", "(#t #f #f #f)"),
        ("(map boolean? '(#f #t () 0))", "(#t #t #f #f)"),
        ("(list (boolean=? #t #t #t) (boolean=? #f #f #t))", "(#t #f)"),
        ("(map boolean=? '(#t #f #f) '(#t #f #t) '(#t #f #f))", "(#t #t #f)"),
        ("(boolean=? #t 1)", "error"),
        ("(map boolean=? '(1) '(1))", "error"),
    ]
    check_expressions(checks, PRELUDE)


TABLE_PRELUDE = """
(import (scheme base) (scheme write) (scheme char) (srfi 69))
(define-record-type cell (make-cell item) cell? (item cell-item))
(define (sample) (alist->hash-table '((a . 1) ("b" . 2) ((c) . 3) (a . 4))))
(define-syntax after
  (syntax-rules ()
    ((_ table effect ...) (let ((table (sample))) effect ... (hash-table->alist table)))))
(define (finds? stored sought . arguments)
  (let ((table (apply make-hash-table arguments)))
    (hash-table-set! table stored #f)
    (hash-table-exists? table sought)))
(define (same-parity? a b) (even? (- a b)))

;; Random operations, beside a vector that does the same.
(define (disagreements table keys)
  (let* ((size (vector-length keys)) (model (make-vector size #f)))
    (do ((step 0 (+ step 1))
         (seed 1 (modulo (* seed 48271) 2147483647))
         (wrong 0 (let* ((index (modulo seed size)) (key (vector-ref keys index))
                         (agrees (eqv? (hash-table-ref/default table key #f)
                                       (vector-ref model index)))
                         (value (and (odd? (quotient seed size)) step)))
                    (if value (hash-table-set! table key value) (hash-table-delete! table key))
                    (vector-set! model index value)
                    (if agrees wrong (+ wrong 1)))))
        ((= step 2000)
         (+ wrong (abs (- (hash-table-size table)
                          (apply + (map (lambda (value) (if value 1 0))
                                        (vector->list model))))))))))
(define (keys make)
  (do ((v (make-vector 300)) (i 0 (+ i 1))) ((= i 300) v) (vector-set! v i (make i))))
"""

TABLES = [
    ("(list (hash-table? (sample)) (hash-table? #()) (hash-table-size (sample)))", "(#t #f 3)"),
    ("(list (hash-table-keys (sample)) (hash-table-values (sample)))", '((a "b" (c)) (1 2 3))'),
    ("(eq? (hash-table-equivalence-function (sample)) equal?)", "#t"),
    ("(eq? (hash-table-hash-function (make-hash-table string=? string-hash)) string-hash)", "#t"),
    ("(hash-table-ref (sample) (list 'c))", "3"),
    ("(hash-table-ref (sample) 'z)", "error"),
    ("(hash-table-ref (sample) 'z (lambda () 'none))", "none"),
    ("(hash-table-ref (sample) 'a #f -)", "-1"),
    ("(hash-table-ref/default (sample) 'z 0)", "0"),
    ("(hash-table-ref/default '() 'z 0)", "error"),
    ('(after t (hash-table-set! t \'a 5) (hash-table-delete! t "b"))', "((a . 5) ((c) . 3))"),
    ("(car (after t (hash-table-update! t 'a -)))", "(a . -1)"),
    ("(hash-table-update! (sample) 'z -)", "error"),
    ("(list-tail (after t (hash-table-update! t 'z - (lambda () 7))) 3)", "((z . -7))"),
    ("(list-tail (after t (hash-table-update!/default t 'z - 7)) 3)", "((z . -7))"),
    (
        "(after t (hash-table-update!/default t 'a (lambda (n) (hash-table-delete! t 'a) 9) 0))",
        '(("b" . 2) ((c) . 3) (a . 9))',
    ),
    (
        """(car (after t (hash-table-update! t 'a
             (lambda (n) (do ((i 0 (+ i 1))) ((= i 50) 9) (hash-table-set! t i i))))))""",
        "(a . 9)",
    ),
    ("(after t (hash-table-walk t (lambda (key value) (hash-table-delete! t key))))", "()"),
    ("(hash-table-fold (sample) (lambda (key value sum) (+ value sum)) 0)", "6"),
    ("(car (after t (hash-table-set! (hash-table-copy t) 'a 0)))", "(a . 1)"),
    ("(hash-table-ref (hash-table-copy (sample)) 'a)", "1"),
    (
        "(hash-table-values (hash-table-merge! (alist->hash-table '((z . 0))) (sample)))",
        "(0 1 2 3)",
    ),
    ("(alist->hash-table '(1))", "error"),
    ("(make-hash-table 100)", "error"),
    ('(list (finds? "a" (string #\\a)) (finds? "a" (string #\\a) eq?))', "(#t #f)"),
    ("(list (finds? (expt 9 30) (expt 3 60) eqv?) (finds? 1 1.0 eqv?))", "(#t #f)"),
    ("(list (finds? 1 1.0 =) (finds? 0 -0.0 =) (finds? 1/2 0.5 =))", "(#t #t #t)"),
    ('(list (finds? "Straße" "STRASSE" string-ci=?) (finds? #\\a #\\A char-ci=?))', "(#t #t)"),
    ("(finds? 'a 'a string=?)", "error"),
    ("(finds? 1 3 same-parity? (lambda (n) (modulo n 2)))", "#t"),
    ("(finds? 1 3 same-parity? (lambda (n bound) (- (modulo (modulo n 2) bound))))", "#t"),
    ("(finds? 1 2 same-parity? (lambda (n . bound) (expt 2 100)))", "#f"),
    ('(map (lambda (f) (f "a" 1)) (list hash string-hash string-ci-hash))', "(0 0 0)"),
    ("(< -1 (hash-by-identity car 10) 10)", "#t"),
    ("(hash 'a 0)", "error"),
    ("(= (hash (append (make-list 500 0) '(1))) (hash (append (make-list 500 0) '(2))))", "#f"),
    ("(disagreements (make-hash-table eq?) (keys list))", "0"),
    ("(disagreements (make-hash-table) (keys (lambda (i) (list (make-cell i)))))", "0"),
    ("(disagreements (make-hash-table eqv?) (keys (lambda (i) (* i 1024))))", "0"),
    ("(disagreements (make-hash-table string=?) (keys number->string))", "0"),
    ("(disagreements (make-hash-table = (lambda (i) (quotient i 50))) (keys values))", "0"),
]


def test_hash_tables_while_objects_move():
    check_expressions(TABLES, TABLE_PRELUDE, env={"SCHEMEOPT_GC_STRESS": "1"})


def test_identities_last_while_the_nursery_grows():
    growing = """(let ((table (make-hash-table eq?)))
      (do ((i 0 (+ i 1)) (keys '() (cons (vector i) keys)))
          ((= i 500000) (length (filter (lambda (key) (hash-table-exists? table key)) keys)))
        (unless (null? keys) (hash-table-set! table (car keys) i))))"""
    imports = "(import (scheme base) (scheme write) (only (srfi 1) filter) (srfi 69))"
    check_expressions([(growing, "499999")], imports)
