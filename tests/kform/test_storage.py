"""Vectors and fields of raw doubles: when they are chosen, and that nothing can tell."""

from pathlib import Path

import pytest

from schemeopt.base.options import Build, Options
from schemeopt.base.source import Source
from schemeopt.pipeline import run_passes

from support import build_scheme, run, schemeopt

RAW = "this vector holds raw doubles"


def remarks_on(text, **options):
    build = Build(Options(check=True, **options))
    build.remarks.wanted = True
    run_passes(Source(Path("test.scm"), text), build, "storage")
    return [each.text for each in build.remarks.found if each.kind in ("raw", "not-raw")]


@pytest.mark.parametrize(
    ("use", "obstacle"),
    [
        ("(write (list v))", None),
        ("(vector-set! v 0 (sqrt (* (vector-ref v 1) (vector-ref v 1))))", None),
        ("(let ((x (vector-ref v 1))) (if (>= x 0) (vector-set! v 0 (sqrt x))))", None),
        ("(let ((k (read))) (if (< k 9) (vector-set! v 0 (* k 0.5))))", None),
        ("(vector-set! v 0 (sqrt (vector-ref v 1)))", "it may hold compnum too"),
        ("(vector-set! v 0 0)", "it may hold fixnum too"),
        ("(write (equal? (list v) (read)))", "equal? may look into it"),
        ("(write (vector-append v v))", "vector-append may look into it"),
        ("(write (vector-ref (if (read) v '#(1.0)) 0))", "it is used as a literal is"),
        ("(write (vector-ref (if (read) v (read)) 0))", "vector-ref may get an unknown vector"),
        ("((read) v)", "code that is not followed may get it"),
    ],
)
def test_what_keeps_a_vector_tagged(use, obstacle):
    [remark] = remarks_on(f"(define v (make-vector (read) -1.5)) {use} (write (vector-ref v 2))")
    assert obstacle in remark if obstacle else remark == RAW


STORE = "(vector-set! v i (* 0.5 i))"


@pytest.mark.parametrize(
    ("filling", "is_raw"),
    [
        (f"(do ((i 0 (+ i 1))) ((= i n)) (write i) {STORE})", True),
        (f"(do ((i (- (vector-length v) 1) (- i 1))) ((negative? i)) {STORE})", True),
        (f"(let loop ((i 0)) (when (<= i (- n 1)) {STORE} (loop (+ i 1))))", True),
        (f'(do ((i 0 (+ i 1))) ((= i n)) (if (read) {STORE} (error "none" i)))', True),
        (f"(do ((i 1 (+ i 1))) ((= i n)) {STORE})", False),
        (f"(do ((i 0 (+ i 2))) ((>= i n)) {STORE})", False),
        (f"(do ((i 0 (+ i 1))) ((= i (- n 1))) {STORE})", False),
        (f"(do ((i 0 (+ i 1))) ((= i n)) (if (read) {STORE}))", False),
        (f"(let loop ((i 0)) (when (< i n) {STORE} (if (read) (loop (+ i 1)))))", False),
        (f"(do ((i 0 (+ i 1))) ((= i n)) {STORE} (show 0))", False),
        (f"(show 0) (do ((i 0 (+ i 1))) ((= i n)) {STORE})", False),
    ],
)
@pytest.mark.parametrize("scope", ["{}", "(let () {})"], ids=["top level", "local"])
def test_zeros_that_a_loop_replaces_unseen_do_not_count(filling, is_raw, scope):
    body = f"""(define n (read))
               (define v (make-vector n))
               (define (show i) (when (< i n) (write (vector-ref v i)) (show (+ i 1)) (newline)))
               {filling} (show 0) (show (read))"""
    assert (remarks_on(scope.format(body)) == [RAW]) == is_raw


def test_a_record_that_a_host_may_get_stays_tagged():
    text = """(define-record-type point (make-point x) point? (x point-x))
              (define (origin) (make-point 0.5))"""
    assert remarks_on(f"{text} (write (origin))") == ["raw doubles are kept in x"]
    assert remarks_on(text, module=True) == []


PROGRAM = """
(define-record-type node (make-node label weight next size) node?
  (label label) (weight weight set-weight!) (next next set-next!) (size size))
(define-record-type point (make-point x y) point? (x x) (y y))
;; As a word, this tiny flonum looks like a pointer.
(define tiny (* 5e-324 4097))
(define (chain n)
  (do ((i 0 (+ i 1))
       (rest #f (make-node (list i) (* tiny (+ i 1)) rest (inexact i))))
      ((= i n) rest)))
(define (total node) (if node (+ (size node) (/ (weight node) tiny) (total (next node))) 0))
(define long (chain 300))
(define large (make-vector 20000 tiny))
(define halves (vector-map (lambda (e) (/ e 2)) (list->vector (list 1e300 3.0 -0.0))))
(define ring (make-node halves 1e-300 #f 2.0))
(set-next! ring ring)
(set-weight! ring (* (weight ring) 2))
(vector-copy! large 1 halves 1)
(vector-fill! large 1e200 3 4)
(write (list (total long) (vector->list large 1 4) (vector-copy halves 1) ring))
(let ((p (make-point 1e100 (size long))) (v (make-vector 1 2.5)))
  (write-shared (list p p v v (make-vector 0 1.0))))
(let* ((k #f)
       (seen '())
       (mapped (vector-map (lambda (e) (call/cc (lambda (c) (set! k c) e))) (vector 1.0 2.0))))
  (set! seen (cons mapped seen))
  (if (null? (cdr seen)) (k 5.0) (write seen)))
(vector-ref halves (+ 2 (length (command-line))))
"""


def test_the_collector_the_printer_and_error_messages_read_raw_data(tmp_path):
    remarks = remarks_on(PROGRAM)
    assert {*remarks} == {
        RAW,
        "raw doubles are kept in weight, size",
        "raw doubles are kept in x, y",
    }
    program = build_scheme(PROGRAM, tmp_path)
    for stress in ("0", "1"):
        result = run([program], env={"SCHEMEOPT_GC_STRESS": stress})
        assert result.stdout == (
            "(90000.0 (1.5 -0.0 1.0e+200) #(1.5 -0.0)"
            " #0=#<node label: #(5.0e+299 1.5 -0.0) weight: 2.0e-300 next: #0# size: 2.0>)"
            "(#0=#<point x: 1.0e+100 y: 299.0> #0# #1=#(2.5) #1# #())"
            "(#(1.0 5.0) #(1.0 2.0))"
        )
        assert "vector-ref: index out of range" in result.stderr
        assert "#(5.0e+299 1.5 -0.0)" in result.stderr


CLOSURES = """
(define (scaler factor tag) (lambda (x) (cons tag (* x factor))))
(define scalers (map (lambda (n) (scaler (* (inexact (length n)) 1e-300) n)) (read)))
(for-each (lambda (f) (make-vector 100 f) (write (f 2.0))) scalers)
(write (car scalers))
"""


def test_a_closure_holds_raw_doubles(tmp_path):
    program = build_scheme(CLOSURES, tmp_path)
    assert "closure keeps raw doubles in factor" in schemeopt("explain", f"{program}.scm").stdout
    result = run([program], stdin="((a) (b c))", env={"SCHEMEOPT_GC_STRESS": "1"})
    assert result.stdout.startswith("((a) . 2.0e-300)((b c) . 4.0e-300)#<procedure")
