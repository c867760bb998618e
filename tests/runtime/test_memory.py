"""The collector: what survives, what is given back, its limits and its settings."""

import re

import pytest

from support import build_scheme, run

# One program, so one build. Its arguments choose a scenario and a size.
PROGRAM = """
(import (scheme base) (scheme write) (scheme file) (scheme read) (scheme process-context) (srfi 69)
        (only (schemeopt primitives) %allocated-bytes))

(define (show . items) (write items) (newline))
(define (count-up size) (do ((i size (- i 1)) (all '() (cons i all))) ((= i 0) all)))
(define (sum numbers) (do ((rest numbers (cdr rest)) (s 0 (+ s (car rest)))) ((null? rest) s)))
(define kept #f)
(define (churn pairs) (do ((i 0 (+ i 1))) ((= i pairs)) (set! kept (cons i i))))
(define (resident-megabytes)
  (call-with-input-file "/proc/self/statm" (lambda (in) (read in) (quotient (read in) 256))))

(define-record-type cell (make-cell item) cell? (item cell-item set-cell-item!))

(define (stores size)
  (let ((big (make-vector 20000 #f)) (small (make-vector 3 #f)) (pair (cons #f #f))
        (cell (make-cell #f)) (constant (read (open-input-string "#(0)"))) (variable #f))
    (do ((i 0 (+ i 1)) (wrong 0 (+ wrong (if (equal? (map car (variable)) (make-list 7 i)) 0 1))))
        ((= i size) (show wrong))
      (vector-set! big i (list i))
      (vector-fill! big (list i) 19000 19010)
      (vector-copy! small 1 (vector (list i) (list i)))
      (set-car! pair (list i))
      (set-cdr! pair (list i))
      (set-cell-item! cell (list i))
      (vector-set! constant 0 (list i))
      (set! variable
            (lambda ()
              (list (vector-ref big i) (vector-ref big 19009) (vector-ref small 2) (car pair)
                    (cdr pair) (cell-item cell) (vector-ref constant 0))))
      (churn 20))))

;; With no poll between them, these stores overflow the barrier's buffer.
(define (many-stores size)
  (let ((big (make-vector size #f)))
    (churn 200000)
    (do ((round 0 (+ round 1))) ((= round 3))
      (let ((young (list round)))
        (do ((i 0 (+ i 1))) ((= i size)) (vector-set! big i young)))
      (churn 200000))
    (show (sum (map car (vector->list big))))))

(define (deep size)
  (show (let down ((n size))
          (if (= n 0)
              0
              (let* ((mine (list n (* 1e100 n))) (below (down (- n 1))))
                (churn 2)
                (+ below (if (= (cadr mine) (* 1e100 n)) (car mine) 0)))))))

;; Every kind of object, of which one in eight lives on among the dead.
(define (mixed size)
  (define (make i)
    (vector i (number->string i) (expt 7 (+ 30 (modulo i 5))) (/ i 7) (* i 1e200)
            (make-cell (list i)) (lambda () i) (make-bytevector (modulo i 19) 1) (vector)))
  (define (intact? object)
    (let* ((i (vector-ref object 0)) (fresh (make i)))
      (and (equal? (vector-copy object 0 5) (vector-copy fresh 0 5))
           (equal? (cell-item (vector-ref object 5)) (list i))
           (= ((vector-ref object 6)) i)
           (equal? (vector-copy object 7) (vector-copy fresh 7)))))
  (let ((table (make-hash-table eq?)))
    (do ((round 0 (+ round 1))) ((= round 4))
      (for-each (lambda (object)
                  (when (= 0 (modulo (vector-ref object 0) 8))
                    (hash-table-set! table object (hash-by-identity object))))
                (map make (count-up size))))
    (show (hash-table-fold table
                           (lambda (object code count)
                             (if (and (intact? object) (= code (hash-by-identity object))
                                      (hash-table-exists? table object))
                                 (+ count 1)
                                 count))
                           0))))

(define (helpers size)
  (let* ((numbers (count-up size))
         (copies (append (list-copy numbers) (vector->list (list->vector numbers)) '())))
    (churn size)
    (show (sum copies))))

(define (queue size)
  (let ((last (list 0)))
    (do ((i 0 (+ i 1))) ((= i size) (show (car last)))
      (set-cdr! last (list i))
      (set! last (cdr last)))))

(define (shrink size)
  (set! kept (count-up size))
  (let ((before (resident-megabytes)))
    (let again ((rounds 0))
      (churn 10000000)
      (if (and (< rounds 200) (> (resident-megabytes) (quotient before 3)))
          (again (+ rounds 1))
          (show (< rounds 200))))))

(define (ports size)
  (do ((i 0 (+ i 1))) ((= i size) (show 'done))
    (write-string (make-string 20000 #\\x) (open-output-string))))

(define (count-bytes size)
  (let ((before (%allocated-bytes)))
    (set! kept (make-vector size))
    (show (- (%allocated-bytes) before))))

(define (endless-list) (let more ((all '())) (set! kept all) (more (cons all all))))
(define (endless-recursion) (let down ((n 0)) (+ 1 (down (+ n 1)))))
(define (endless-doubling) (let more ((all '(1))) (set! kept all) (more (append all all))))
(define (endless-blocks)
  (let more ((all '())) (set! kept all) (more (cons (make-vector 99999) all))))
(define (huge-vector) (set! kept (make-vector (expt 2 59))))
(define (endless-table)
  (let ((table (make-hash-table eq?))) (do () (#f) (hash-table-set! table (list 1) 1))))
(define exhausting
  (list endless-list endless-recursion endless-doubling endless-blocks huge-vector endless-table))

(define (recover size)
  (for-each (lambda (thunk)
              (show (guard (condition (#t (set! kept #f) (error-object-message condition))) (thunk))
                    (sum (count-up size))))
            exhausting))

(define scenarios
  `((stores . ,stores) (many-stores . ,many-stores) (deep . ,deep) (mixed . ,mixed)
    (helpers . ,helpers) (queue . ,queue) (shrink . ,shrink) (ports . ,ports) (recover . ,recover)
    (power . ,(lambda (size) (show (odd? (expt 3 size)))))
    (churn . ,churn) (count-bytes . ,count-bytes)
    (exhaust . ,(lambda (index) (show 'before) ((list-ref exhausting index))))))

((cdr (assq (string->symbol (cadr (command-line))) scenarios))
 (string->number (list-ref (command-line) 2)))
;; Unless something reads `kept`, what is stored there need never be made.
(when (equal? kept (command-line)) (show kept))
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build_scheme(PROGRAM, tmp_path_factory.mktemp("memory"))


def statistics(program, *arguments, **env):
    result = run([program, *arguments], env={"SCHEMEOPT_STATS": "1", **env})
    assert result.returncode == 0, result.stderr
    lines = re.findall(r"^([a-z ]+?) +([\d.]+)", result.stderr, re.MULTILINE)
    return {label: float(figure) for label, figure in lines}


SURVIVAL = [
    ("stores", 19000, 300, lambda size: 0),
    ("many-stores", 2_000_000, 20000, lambda size: 2 * size),
    ("deep", 2_000_000, 5000, lambda size: size * (size + 1) // 2),
    ("mixed", 160_000, 800, lambda size: size // 2),
    ("helpers", 2_000_000, 100_000, lambda size: size * (size + 1)),
]


@pytest.mark.parametrize("stress", ["0", "1"])
@pytest.mark.parametrize(
    ("scenario", "size", "stressed_size", "answer"), SURVIVAL, ids=[row[0] for row in SURVIVAL]
)
def test_live_data_survives(program, scenario, size, stressed_size, answer, stress):
    size = stressed_size if stress == "1" else size
    result = run([program, scenario, size], env={"SCHEMEOPT_GC_STRESS": stress})
    assert (result.stdout, result.stderr) == (f"({answer(size)})\n", "")


def test_stress_collects_both_generations_at_every_chance(program):
    assert statistics(program, "churn", 1000)["minor collections"] == 0
    stressed = statistics(program, "churn", 1000, SCHEMEOPT_GC_STRESS="1")
    assert stressed["minor collections"] + stressed["major collections"] >= 1000
    assert min(stressed["minor collections"], stressed["major collections"]) > 0


def test_garbage_is_counted_and_never_grows_the_nursery(program):
    figures = statistics(program, "churn", 2**23)
    assert figures["allocated"] == pytest.approx(128, abs=0.1)
    assert figures["largest nursery"] == 1


@pytest.mark.parametrize(("scenario", "size"), [("queue", 20_000_000), ("ports", 3000)])
def test_garbage_does_not_count_towards_the_limit(program, scenario, size):
    figures = statistics(program, scenario, size, SCHEMEOPT_HEAP_LIMIT="8M")
    assert figures["most found live"] < 1
    assert figures["allocated"] > 200


@pytest.mark.parametrize("size", [3, 100_000])
def test_allocation_counter(program, size):
    assert run([program, "count-bytes", size]).stdout == f"({8 + 8 * size})\n"


def test_memory_is_given_back(program):
    assert run([program, "shrink", 3_000_000]).stdout == "(#t)\n"


@pytest.mark.parametrize("limit", ["export SCHEMEOPT_HEAP_LIMIT=20M", "ulimit -v 150000"])
@pytest.mark.parametrize("way", range(6))
def test_exhaustion_is_reported(program, limit, way):
    result = run(["sh", "-c", f'{limit}; exec "$0" exhaust {way}', program], timeout=30)
    assert (result.returncode, result.stdout) == (70, "(before)\n")
    assert re.match(r"program\.scm:\d+:\d+: .*out of memory", result.stderr), result.stderr


@pytest.mark.parametrize(
    "text",
    [
        "(let grow ((items '())) (grow (cons 1 items)))",
        "(define (grow items) (grow (cons (make-vector 9 0) items))) (grow (read))",
        "(let ((items '())) (do () (#f) (set! items (cons 1 items))))",
        "(define items '()) (let grow () (set! items (list items)) (grow))",
        "(do ((n 0 (+ n 1)) (items '() (cons n items))) ((< n 0) (write items)))",
        "(define (a x) (b (vector x))) (define (b x) (a (list x))) (if (read) (a 1) (b 2))",
        "(let grow ((n 0) (x '())) (if (odd? n) (grow 0 (list x)) (grow 1 (vector x))))",
        "(define (down) (down) 1) (down)",
        "(define (down n) (cons n (down (+ n 1)))) (down 0)",
    ],
)
def test_endless_growth_that_nothing_reads_still_ends(text, tmp_path):
    executable = build_scheme(text, tmp_path)
    result = run([executable], stdin="1", env={"SCHEMEOPT_HEAP_LIMIT": "8M"}, timeout=30)
    assert result.returncode == 70
    assert "out of memory" in result.stderr


@pytest.mark.parametrize("limit", ["export SCHEMEOPT_HEAP_LIMIT=16m", "ulimit -v 150000"])
def test_exhaustion_can_be_handled(program, limit):
    result = run(["sh", "-c", f'{limit}; exec "$0" recover 500000', program])
    assert (result.stdout, result.stderr) == ('("out of memory" 125000250000)\n' * 6, "")


def test_the_working_space_of_arithmetic_keeps_to_the_limit(program):
    limit = {"SCHEMEOPT_HEAP_LIMIT": "8M"}
    assert run([program, "power", 1_000_000], env=limit).stdout == "(#t)\n"
    # A child of the test's own process would inherit its peak.
    command = ["sh", "-c", '"$0" power 400000000; true', program]
    result = run(command, env={**limit, "SCHEMEOPT_STATS": "1"})
    assert "out of memory" in result.stderr
    assert float(re.search(r"peak \D+([\d.]+)", result.stderr)[1]) < 3 * 8


@pytest.mark.parametrize(("setting", "megabytes"), [("3145728", 3), ("2048k", 2), ("5G", 5120)])
def test_limit_takes_units(program, setting, megabytes):
    assert statistics(program, "churn", 1, SCHEMEOPT_HEAP_LIMIT=setting)["heap limit"] == megabytes


@pytest.mark.parametrize("setting", ["lots", "-1", "512", "1.5G", "2GG"])
def test_bad_limit_is_refused(program, setting):
    result = run([program, "churn", 1], env={"SCHEMEOPT_HEAP_LIMIT": setting})
    assert result.returncode == 2
    assert result.stderr == (
        f"SCHEMEOPT_HEAP_LIMIT: expected a size of at least 1M, such as 512M or 8G: {setting}\n"
    )
