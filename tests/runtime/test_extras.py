"""The parts of (schemeopt extras) that have no test file of their own."""

import re

from library_checks import BLAMED, blames, results

from support import check_expressions, run_scheme

PRELUDE = f"""
{BLAMED}
(define depth 0)
(define (current-depth) depth)
(define (from n) (cons-stream n (from (+ n 1))))
(define (report thunk) (guard (e ((error? e) (condition/report-string e))) (thunk)))
(define-syntax-rule (swap! a b) "Exchanges two variables." (let ((t a)) (set! a b) (set! b t)))
(define-integrable (twice x) (* 2 x))
"""

BASICS = r"""
(list true false nil (eq? (void 1 2) (if #f #f)) (atom? '()) (atom? '(1))) => (#t #f () #t #t #f)
(list (1+ 1) (add1 1.5) (inc 1/2) (1- 1) (-1+ 1) (sub1 1) (dec 1) (cube 3))
  => (2 2.5 3/2 0 0 0 0 27)
(map (lambda (x y) (list (div x y) (mod x y))) '(7 -7 7 -7 7.5) '(2 2 -2 -2 2))
  => ((3 1) (-4 1) (-3 1) (4 1) (3.0 1.5))
(list (exact-floor -1.5) (exact-ceiling -1.5) (exact-round 2.5) (exact-truncate -1.5))
  => (-2 -1 2 -1)
(list (map exact-nonnegative-integer? '(0 -1 1.0)) (map exact-rational? '(1/2 0.5 a)))
  => ((#t #f #f) (#t #f #f))
(list (identity 1) ((const 2) 3 4) ((compose) 5) ((compose -) 6) ((compose - list-ref) '(7) 0))
  => (1 2 5 -6 -7)
((compose reverse list floor/) 7 2) => (1 3)
(list (floor->exact 1.5) (ceiling->exact 1.5) (round->exact 1.5) (truncate->exact 1.5)) => (1 2 2 1)
(list ((negate odd?) 1) ((negate <) 2 1) (and=> 1 -) (and=> #f -) (unbox (box 1)))
  => (#f #t -1 #f 1)
(let ((n 0)) (declare (fixnum)) (while (< n 3) (define next (+ n 1)) (set! n next)) n) => 3
(list (fx+ 1 2) (fx= 1 1) (fx< 1 1) (fx<= 1 1) (fx> 2 1) (fx>= 1 2)) => (3 #t #f #t #t #f)
(map (lambda (holds?) (holds? 1.0 (fixnum->flonum 2))) (list fl= fl< fl<= fl> fl>=))
  => (#f #t #t #f #f)
(getenv "A VARIABLE THAT IS NOT SET") => #f
(list (logand 6 3) (logior 6 3) (logor 6 3) (bitwise-or 6 3) (logxor 6 3) (lognot 0) (logcount 7))
  => (2 7 7 7 5 -1 3)
(list (ash 1 4) (bitwise-arithmetic-shift 16 -1) (logbit? 1 2) (logtest 1 2)) => (16 8 #t #f)
(list (assert 5) (report (lambda () (assert (= depth 1)))) (report
  (lambda () (assert #f "no" "x"))))
  => (5 "assert: assertion failed (= depth 1)" "no \"x\"")
(guard (e (#t (list (condition-message e) (condition-irritants e))))
  (assertion-violation 'f "no" 1))
  => ("no" (1))
(guard (e (#t (list (condition-message e) (access-condition e 'irritants)))) (error "a" "b"))
  => ("a" ("b"))
(catch 'outer (lambda () (catch 'inner (lambda () (throw 'outer 1 2)) vector)) list) => (outer 1 2)
(map (lambda (thunk) (catch #t thunk list)) (list (lambda () (error "a" 1)) (cut raise 2) +))
  => ((misc-error #f "~A" ("a 1") #f) (%exception 2) 0)
(let* ((inside (fluid-let ((depth 1)) (current-depth))) (after depth)) (list inside after)) => (1 0)
(begin (let/ec out (fluid-let ((depth 1)) (out 0))) depth) => 0
(let ((again #f) (seen '()))
  (fluid-let ((depth 5))
  (let/cc k (set! again k)) (set! seen (cons depth seen)) (set! depth (+ depth 1)))
  (if (null? (cdr seen)) (again 0) (cons depth seen))) => (0 6 5)
(let ((a 1) (b 2)) (fluid-let ((a b) (b a)) (fluid-let () (list a b)))) => (2 1)
(let ((f 1)) (list ((named-lambda (f . rest) (cons f rest)) 2) ((λ (x) (twice x)) 2))) => ((1 2) 4)
(let ((t 1) (u 2)) (begin0 (list t u) (swap! t u))) => (1 2)
(let ((t 1) (u 2)) (swap! t u) (list t u)) => (2 1)
(map (lambda (call) (call (lambda (k) (k 1) 2)))
  (list call/ec call/1cc call-with-escape-continuation)) => (1 1 1)
(let ((draws (list-tabulate 200 (lambda (i) (random 3))))) (sort (delete-duplicates draws) <))
  => (0 1 2)
(list (< 0 (random 0.5) 0.5) (< 0 (random) 1) (exact? (random (expt 10 30)))) => (#t #t #t)
(list (inexact? (runtime)) (exact-integer? (real-time)) (exact-integer? (current-milliseconds))
  (< (abs (- (/ (get-internal-real-time) internal-time-units-per-second)
  (/ (real-time) 1000))) 600))
  => (#t #t #t #t)
"""

BASIC_FAULTS = """
(1+ 'a)
(sub1 "1")
(div 1 0)
(mod 1 0)
(exact-round +inf.0)
(compose car 1)
(assert #f)
(assertion-violation 'f 'g)
(condition/report-string 1)
(catch 1 + +)
(throw 1)
(random 0)
(random 1/2)
(random +nan.0)
"""

DATA = r"""
(list (fold-left list 0 '(1 2)) (fold-left list 0 '(1 2) '(a b c))) => (((0 1) 2) ((0 1 a) 2 b))
(list (reduce-left - 0 '(1 2 3)) (reduce-left - 0 '())) => (-4 0)
(list (list-head '(1 2 . 3) 2) (sublist '(a b c d) 1 3) (except-last-pair '(1 2)))
  => ((1 2) (b c) (1))
(flatten '(1 (2 () (3 . 4)) 5)) => (1 2 3 4 5)
(list (remq 'a '(a b a)) (remv 1.5 '(1.5 2)) (delq 'a '(a)) (delv 1 '(2 1)) (remp odd? '(1 2)))
  => ((b) (2) () (2) (2))
(list (memp even? '(1 2 3)) (memp even? '()) (assp even? '((1 . a) (2 . b)))) => ((2 3) #f (2 . b))
(list (del-assq 'a '((a) (b) (a))) (del-assv 1 '((1))) (del-assoc "a" '(("a") (b))))
  => (((b)) () ((b)))
(list (assq-ref '((a . 1)) 'a) (assv-ref '((1 . 2)) 3) (assoc-ref (acons "k" 4 '()) "k"))
  => (1 #f 4)
(list (alist-ref 1 '((1 . a))) (alist-ref "k" '() equal? 0) (butlast '(1 2))) => (a 0 (1))
(assv-set! (assoc-set! (assq-set! '() 'a 1) 'a 2) 3 4) => ((3 . 4) (a . 2))
(list (assq-remove! '((a) (b) (a)) 'a) (assv-remove! '((1)) 2) (assoc-remove! '(("a")) "a"))
  => (((b) (a)) ((1)) ())
(list (list-search-positive '(1 2) even?) (list-search-positive '() even?)) => (2 #f)
(let ((table (make-hashtable equal-hash equal?)))
  (hashtable-set! table '(a) 1) (hashtable-update! table (list 'a) 1+ 0) (hashtable-set! table 2 3)
  (hashtable-delete! table 2) (let ((copy (hashtable-copy table #t))) (hashtable-clear! table)
  (list (hashtable-size table) (hashtable-ref copy '(a) #f) (hashtable-contains? copy 2)
  (call-with-values (lambda () (hashtable-entries copy)) list)))) => (0 2 #f (#((a)) #(2)))
(map hashtable? (list (make-eq-hashtable) (make-eqv-hashtable 8)
  (make-hashtable symbol-hash eq?) 1)) => (#t #t #t #f)
(begin (2d-put! 'a 'b 1) (2d-put! 'a 'c 2) (list (2d-get 'a 'b) (2d-get 'b 'a))) => (1 #f)
(list (andmap < '(1) '(2)) (for-all odd? '(2)) (ormap odd? '(2 3)) (exists odd? '()))
  => (#t #f #t #f)
(list (list* 1 '(2)) (build-list 2 -) (make-initialized-list 2 1+)) => ((1 2) (0 -1) (1 2))
(list (make-initialized-vector 2 1+) (build-vector 0 -) (subvector #(a b c) 1 2))
  => (#(1 2) #() #(b))
(list (vector-head #(a b c) 1) (vector-tail #(a b c) 1) (vector-head (vector-grow #(a) 3) 1))
  => (#(a) #(b c) #(a))
(list (sort '(2 3 1) <) (sort < '(2 1)) (merge-sort #(2 1) <) (sort > #(1 2)) (sort '() <))
  => ((1 2 3) (1 2) #(1 2) #(2 1) ())
(stable-sort '((1 . a) (0 . b) (1 . c)) (lambda (a b) (< (car a) (car b))))
  => ((0 . b) (1 . a) (1 . c))
(let* ((items (list 2 3 1)) (result (sort! items <))) (list items result)) => ((1 2 3) (1 2 3))
(let ((items (vector 2 1))) (list (eq? items (merge-sort! < items)) (stable-sort! items <)))
  => (#t #(1 2))
(list (sorted? '(1 2) <) (sorted? < #(2 1)) (merge '(1 3) '(2) <) (merge < '(2) '(1)))
  => (#t #f (1 2 3) (1 2))
(list (stream-car (from 1)) (stream-first (stream-rest (from 1))) (force (cdr (cons-stream 1 2))))
  => (1 2 2)
(map stream-pair? (list (from 1) '(1 2) the-empty-stream)) => (#t #f #f)
(list (stream-null? stream-nil) (empty-stream? (stream-cdr (stream 1))) (stream-null? (from 1)))
  => (#t #t #f)
(stream->list (stream-head (stream-filter odd? (stream-map square (from 1))) 3)) => (1 9 25)
(stream->list (stream-map + (from 1) (list->stream '(10 20)))) => (11 22)
(stream->list (stream-append (stream 1) (stream) (from 5)) 3) => (1 5 6)
(stream->list (stream-head (cons-stream 1 (car '())) 1)) => (1)
(list (stream-ref (from 0) 100000) (stream-car (stream-tail (from 0) 2))
  (stream-length (stream 1 2)))
  => (100000 2 2)
(with-output-to-string (lambda () (stream-for-each print (stream 1 2) (from 7)))) => "17\n28\n"
"""

DATA_FAULTS = """
(fold-left 1 0 '())
(fold-left + 0 '(1 . 2))
(fold-left + 0 '(1) 2)
(reduce-left + 0 5)
(list-head '(1) 2)
(list-head '(1) -1)
(sublist '(1 2) 2 1)
(except-last-pair '())
(flatten (circular-list 1))
(remq 1 2)
(assp odd? '(1))
(del-assq 1 '(2))
(assoc-ref 1 2)
(assq-set! 1 2 3)
(make-hashtable 1 2)
(hashtable-keys '())
(build-vector -1 -)
(subvector #(1) 0 2)
(vector-tail '(1) 0)
(vector-grow #(1 2) 1)
(sort '(1) '(2))
(sort 5 <)
(sort! (circular-list 1) <)
(merge '(1) 2 <)
(stream-car '(1 2))
(stream-cdr '())
(stream-head (stream 1) 2)
(stream-ref (stream 1) 1)
(stream-tail (stream 1) 'a)
(stream-map 1 (stream))
(stream-append '() 5)
(list->stream 5)
"""

TEXT = r"""
(list (sprintf "~a" 1) (simple-format #f "~s" "a")) => ("1" "\"a\"")
(with-output-to-string (lambda () (printf "~a " 1) (pretty-print '(a)))) => "1 (a)\n"
(with-output-to-string (lambda () (print "a" 1) (println) (displayln "b") (write-line "c")))
  => "a1\n\nb\n\"c\"\n"
(call-with-output-string (lambda (p) (displayln 1 p) (force-output p) (flush-output p))) => "1\n"
(list (with-input-from-string "(a) b" read) (call-with-input-string "λ\nb" read-line)) => ((a) "λ")
(let ((port (current-output-port)))
  (let/ec out (with-output-to-string (lambda () (out 1)))) (eq? port (current-output-port))) => #t
(list (string-split " a  b\n") (string-split "") (string-split "a,,b," #\,) (string-split "" #\,))
  => (("a" "b") () ("a" "" "b" "") (""))
(list (string-split "a::b:::c" "::") (string-split "a1b" char-numeric?)
  (string-split "a;b,c" (char-set #\; #\,))) => (("a" "b" ":c") ("a" "b") ("a" "b" "c"))
(list (->string "a") (object->string "a") (conc 'a 1)
  (with-output-to-string (lambda () (print* 1)))) => ("a" "\"a\"" "a1" "1")
(list (string-pad-left "1" 2) (string-intersperse '("a" "b") ",")) => (" 1" "a,b")
(list (string-head "abc" 1) (string-tail "abc" 1)) => ("a" "bc")
(list (string-search-forward "ab" "abab" 1) (string-search-forward "x" "ab")
  (string-search-backward "ab" "ababa" 5) (string-search-backward "ab" "abab" 3)) => (2 #f 4 2)
(list (string-search-all "aa" "aaab") (string-search-all "" "ab")) => ((0 1) (0 1 2))
(list (char->digit #\7) (char->digit #\F 16) (char->digit #\a 10) (digit->char 11 16)
  (digit->char 10) (char-ascii? #\λ)) => (7 15 #f #\b #f #f)
(list (symbol-append 'a '- 'b) (symbol<? 'a 'b) (symbol<? 'a 'a)) => (a-b #t #f)
(list (symbol? (gensym 'a)) (eq? (gensym) (generate-uninterned-symbol))) => (#t #f)
"""

TEXT_FAULTS = r"""
(displayln 1 2)
(call-with-output-string 1)
(with-output-to-string 1)
(with-input-from-string 'a read)
(string-split 'a)
(string-split "a" "")
(string-split "a" 1)
(string-head "a" 2)
(string-search-forward #\a "a" 0)
(string-search-backward "a" "a" 2)
(string-search-all "a" 1)
(char->digit #\1 37)
(digit->char 1.5)
(symbol-append 'a "b")
(gensym 1)
"""


def test_basics_and_control():
    check_expressions(results(BASICS) + blames(BASIC_FAULTS), PRELUDE)


def test_lists_vectors_sorting_and_streams():
    check_expressions(results(DATA) + blames(DATA_FAULTS), PRELUDE)


def test_text():
    check_expressions(results(TEXT) + blames(TEXT_FAULTS), PRELUDE)


def test_time_and_assert_report_on_standard_error():
    text = "(write (call-with-values (lambda () (time (values 1 2))) list))\n(assert (odd? 2))"
    result = run_scheme(text, "-O0")
    assert (result.stdout, result.returncode) == ("(1 2)", 70)
    timing, failure, *_ = result.stderr.splitlines()
    assert re.fullmatch(r"time: [\d.]+ ms", timing)
    assert failure == "program.scm:2:1: assert: assertion failed: (odd? 2)"
