"""MIT Scheme's hash tables, and weak tables."""

from library_checks import BLAMED, blames, results

from support import check_expressions, schemeopt

PRELUDE = f"""
(import (scheme base) (scheme write) (scheme list) (schemeopt extras) (srfi 125))
{BLAMED}
(define kept (list-tabulate 4 list))
(define (finds-copy? table key copy) (hash-table/put! table key 1)
  (hash-table-contains? table copy))

;; Most keys are dropped at once, and each value refers to its key.
(define (filled table count)
  (do ((i 0 (+ i 1))) ((= i count) (gc-flip) table)
    (let ((key (if (< i 4) (list-ref kept i) (list i))))
      (hash-table-set! table key 'first)
      (hash-table-update! table key (lambda (old) (vector i key))))))
(define (weak) (filled (make-key-weak-eqv-hash-table) 50))
(define (numbers table) (map (lambda (value) (vector-ref value 0)) (hash-table-values table)))
"""

CHECKS = r"""
(map (lambda (make) (finds-copy? (make 10) (string #\a) (string #\a)))
  (list make-equal-hash-table make-string-hash-table make-strong-eqv-hash-table make-eq-hash-table))
  => (#t #t #f #f)
(finds-copy? (make-eqv-hash-table) (expt 9 30) (expt 3 60)) => #t
(let ((t (make-strong-eq-hash-table))) (hash-table/put! t 'a 1) (hash-table-ref! t 'b (lambda () 2))
  (hash-table/put! t 'c 3) (hash-table/remove! t 'a)
  (list (hash-table/get t 'a 0) (hash-table/count t) (hash-table/key-list t)
  (hash-table/datum-list t) (begin (hash-table/clear! t) (hash-table-count t))))
  => (0 2 (b c) (2 3) 0)
(map (lambda (t) (list (hash-table-weak? t) (hash-table-size (filled t 50))))
  (list (make-eqv-hash-table) (make-weak-eqv-hash-table) (make-key-weak-eq-hash-table)
  (make-weak-key-hash-table) (make-hash-table equal? 'weak-keys)
  (make-hash-table eq? hash-by-identity 'ephemeral-keys) (hash-table-copy (weak))
  (hash-table-empty-copy (weak)))) => ((#f 50) (#t 4) (#t 4) (#t 4) (#t 4) (#t 4) (#t 4) (#t 4))
(list (numbers (weak)) (hash-table-keys (weak))) => ((0 1 2 3) ((0) (1) (2) (3)))
(let ((t (weak))) (hash-table-delete! t (car kept)) (hash-table-pop! t) (hash-table-clean! t)
  (list (numbers t) (hash-table-ref t (last kept)))) => ((2 3) #(3 (3)))
(let ((t (filled (make-weak-key-hash-table) 9))) (hash-table-set! t (list 1) #(7)) (gc)
  (list (numbers t) (hash-table-ref/default t (list 8) 'gone))) => ((0 7 2 3) gone)
(let ((t (make-weak-eq-hashtable))) (hash-table-set! t #f 1) (hash-table-set! t 'a #f) (gc)
  (hash-table->alist t)) => ((#f . 1) (a . #f))
(let ((t (make-weak-eq-hashtable))) (hash-table-set! t (list 1) 1) (gc) (hash-table-empty? t)) => #t
"""

WRONG = """
(make-equal-hash-table 'big)
(make-key-weak-eqv-hash-table -1)
(hash-table-weak? '())
(hash-table-clean! 1)
"""

# A table that kept these keys, or their slots, would outgrow the heap.
CHURN = [("(hash-table-size (filled (make-weak-eq-hashtable) 600000))", "4")]
USE = "(write (list (hash-table-ref/default t (read) 0) (hash-table-size t)))"


def test_results_and_errors():
    checks = results(CHECKS) + blames(WRONG) + CHURN
    check_expressions(checks, PRELUDE, env={"SCHEMEOPT_HEAP_LIMIT": "32M"})


def test_strong_tables_have_no_code_for_weak_ones(tmp_path):
    def code(make):
        program = tmp_path / "program.scm"
        program.write_text(f"(define t {make}) (hash-table-set! t (read) 1) {USE}")
        return schemeopt("show", "types", program).stdout

    assert "ephemeron" in code("(make-weak-key-hash-table)")
    assert "ephemeron" not in code("(make-hash-table string=? string-hash)")
