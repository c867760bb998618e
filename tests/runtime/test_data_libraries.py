"""SRFIs 41, 111, 125, 128 and 133, under the names that R7RS-large gives them."""

from library_checks import BLAMED, blames, results, unchecked_exports

from support import check_expressions

PRELUDE = f"""
(import (scheme base) (scheme char) (scheme write) (scheme list) (scheme sort) (scheme bitwise)
        (scheme stream) (scheme box) (scheme hash-table) (scheme comparator) (scheme vector)
        (srfi 41) (srfi 111) (srfi 125) (srfi 128) (srfi 133) (except (srfi 69) hash-table-merge!))
{BLAMED}
(define-syntax all (syntax-rules () ((_ call) (call-with-values (lambda () call) list))))
(define-syntax after (syntax-rules () ((_ name value call) (let ((name value)) call name))))
(define (first-4 source) (stream->list 4 source))
(define default (make-default-comparator))
(define numbers (make-comparator number? = < number-hash))
(define unordered (make-comparator #t = #f #f))
(define (table . keys-and-values) (apply hash-table default keys-and-values))
(define alist hash-table->alist)
(define-record-type point (point x) point? (x point-x))
"""

STREAMS = r"""
(map (lambda (is?) (is? stream-null)) (list stream? stream-null? stream-pair? pair?))
  => (#t #t #f #f)
(stream-car (stream-cdr (stream-cons (car '()) (stream 2 (car '()))))) => 2
(let* ((n 0) (s (stream (begin (set! n (+ n 1)) n)))) (stream-car s) (stream-car s) n) => 1
(first-4 ((stream-lambda (a . b) (list->stream b)) 1 2)) => (2)
(let () (define-stream (up n) (stream-cons n (up (+ n 1)))) (first-4 (up 1))) => (1 2 3 4)
(stream-car (stream-let down ((n 100000)) (if (= n 0) (stream 'end) (down (- n 1))))) => end
(stream-match (stream 1 2 3) (() 0) ((a) 1) ((a b . _) (> a b) 2) ((_ b . c) (stream-car c))) => 3
(first-4 (stream-of (* x y) (x in (stream-from 1)) (odd? x) (y is (+ x 1)))) => (2 12 30 56)
(first-4 (port->stream (open-input-string "aλ"))) => (#\a #\λ)
(first-4 (stream-append (stream 1) stream-null (stream-constant 2 3))) => (1 2 3 2)
(first-4 (stream-concat (stream (stream 1) stream-null (stream-from 5 -1)))) => (1 5 4 3)
(map first-4 (list (stream-drop 9 (stream 1)) (stream-take 1 (stream 1 2)))) => (() (1))
(map (lambda (cut) (first-4 (cut odd? (stream 1 2 3)))) (list stream-drop-while stream-take-while
  stream-filter)) => ((2 3) (1) (1 3))
(list (stream-fold - 0 (stream 1 2)) (first-4 (stream-scan - 0 (stream 1 2)))) => (-3 (0 -1 -3))
(unbox (after b (box 0) (stream-for-each (lambda x (set-box! b x)) (stream 1) (stream-from 7))))
  => (1 7)
(list (stream-length (stream-range 0 10 3)) (first-4 (stream-range 2 0))) => (4 (2 1))
(stream-ref (stream-iterate (lambda (n) (* n 2)) 1) 10) => 1024
(first-4 (stream-map + (stream-reverse (stream 1 2)) (stream-from 10))) => (12 12)
(first-4 (stream-zip (stream 'a) (stream-unfold - positive? - 1))) => ((a -1))
(map first-4 (all (stream-unfolds (lambda (n) (if (> n 2) (values n '() '())
  (values (+ n 1) (list n) (and (odd? n) (list n n))))) 0))) => ((0 1 2) (1 1))
(list (box? (box 1)) (box? '(1)) (unbox (after b (box 1) (set-box! b 2)))) => (#t #f 2)
"""

TABLES = r"""
(list (hash-table-ref (table 1 'a '(2) 'b) (list 2.0)) (hash-table-contains? (table) 1)) => (b #f)
(alist (hash-table-unfold zero? (lambda (n) (values n (- n))) (lambda (n) (- n 1)) 2 numbers 'weak))
  => ((2 . -2) (1 . -1))
(list (hash-table-empty? (table)) (hash-table-mutable? (table))) => (#t #t)
(map (lambda (t) (hash-table=? numbers (table 1 2) t)) (list (table 1 2.0) (table 1 3) (table)))
  => (#t #f #f)
(alist (after t (table 1 2) (hash-table-set! t 3 4 1 5))) => ((1 . 5) (3 . 4))
(hash-table-delete! (table 1 2 3 4) 1 5 3) => 2
(alist (after t (table 1 2) (for-each (lambda (k) (hash-table-intern! t k list)) '(1 3))))
  => ((1 . 2) (3))
(let* ((t (table 1 2 3 4)) (popped (all (hash-table-pop! t)))) (cons popped (alist t)))
  => ((1 2) (3 . 4))
(alist (after t (table 1 2) (begin (hash-table-clear! t) (hash-table-set! t 3 4)))) => ((3 . 4))
(all (hash-table-entries (table 1 2 3 4))) => ((1 3) (2 4))
(map (lambda (t) (hash-table-find (lambda (k v) (and (> k 1) v)) t list))
  (list (table 3 4) (table))) => (4 ())
(list (hash-table-count < (table 1 2 4 3)) (hash-table-count (table 1 2 4 3))) => (1 2)
(list (alist (hash-table-map - (table 1 2))) (hash-table-map->list + (table 1 2)))
  => (((1 . -2)) (3))
(unbox (after b (box 0) (hash-table-for-each (lambda x (set-box! b x)) (table 1 2)))) => (1 2)
(alist (after t (table 1 2) (hash-table-map! + t))) => ((1 . 3))
(alist (after t (table 1 2 4 3) (hash-table-prune! < t))) => ((4 . 3))
(hash-table-fold (lambda (k v sum) (+ k v sum)) 0 (table 1 2)) => 3
(alist (after t (hash-table-empty-copy (table 1 2)) (hash-table-set! t 3 4 3.0 5))) => ((3 . 5))
(map (lambda (join!) (hash-table-values (join! (table 1 'a 2 'b) (table 2 'c 3 'd))))
  (list hash-table-union! hash-table-merge! hash-table-intersection! hash-table-difference!
  hash-table-xor!)) => ((a b d) (a b d) (b) (a) (a d))
"""

COMPARATORS = r"""
(map (lambda (has?) (list (has? numbers) (has? unordered)))
  (list comparator? comparator-ordered? comparator-hashable?)) => ((#t #t) (#t #f) (#t #f))
(<? default '() '(1) '(1 2) #f #t #\a "a" "b" 'a 'b -1 2.5 #(9) #(1 1) #u8(1) #u8(2)) => #t
(map (lambda (is?) (is? numbers 1 1.0 2)) (list =? <? >? <=? >=?)) => (#f #f #f #t #f)
(list (comparator-if<=> 1 2 'a 'b 'c) (comparator-if<=> numbers 1 1.0 'a 'b 'c)) => (a b)
(map (lambda (make) (=? (make) (list 1) (list 1)))
  (list make-eq-comparator make-eqv-comparator make-equal-comparator)) => (#f #f #t)
(let ((by (make-pair-comparator numbers default))) (list (<? by '(1 . b) '(2 . a))
  (comparator-test-type by '(a . 1)) (= (comparator-hash by '(1)) (comparator-hash by '(1.0)))))
  => (#t #f #t)
(let ((by (make-list-comparator numbers list? null? car cdr)))
  (list (<? by '() '(1) '(1 5) '(2)) (comparator-check-type by '(1)))) => (#t #t)
(<? (make-vector-comparator numbers vector? vector-length vector-ref) #(9) #(1 1) #(1 2)) => #t
(comparator-ordered? (make-pair-comparator numbers unordered)) => #f
(map (lambda (part given) (eq? (part numbers) given)) (list comparator-type-test-predicate
  comparator-equality-predicate comparator-ordering-predicate comparator-hash-function)
  (list number? = < number-hash)) => (#t #t #t #t)
(map (lambda (hash a b) (= (hash a) (hash b)))
  (list boolean-hash char-hash char-ci-hash string-hash string-ci-hash symbol-hash default-hash)
  '(#t #\a #\λ "a" "ß" a #((1))) '(#f #\A #\Λ "A" "SS" b #((1.0)))) => (#f #f #t #f #t #f #t)
(map (lambda (by a b) (and (comparator-test-type by a) (<? by a b)))
  (list default-comparator boolean-comparator real-comparator char-comparator char-ci-comparator
  string-comparator string-ci-comparator pair-comparator list-comparator vector-comparator)
  '(1 #f 1 #\a #\a "a" "a" (1 . 2) (1 . 2) #(2)) '(a #t 2 #\B #\B "B" "B" (2) (2) #(1 1)))
  => (#f #t #t #f #t #f #t #t #f #t)
(map (lambda (by) (=? by '(1) (list 1))) (list eq-comparator eqv-comparator equal-comparator))
  => (#f #f #t)
(list (comparator-max numbers 1 3 2) (comparator-min numbers 2 1 1.0)
  (comparator-max-in-list default '(1 a)) (comparator-min-in-list default '(1 a))) => (3 1 1 a)
(list (< (hash-salt) (hash-bound)) (exact-integer? (default-hash (circular-list 1)))) => (#t #t)
(begin (comparator-register-default! (make-comparator point? #t
  (lambda (a b) (< (point-x a) (point-x b))) point-x))
  (list (<? default 1 (point 1) (point 2)) (hash-table-ref (table (point 1) 'a) (point 1))))
  => (#t a)
"""

VECTORS = r"""
(vector-unfold (lambda (i a b) (values (+ i a) b (+ a b))) 4 0 1) => #(0 2 3 5)
(vector-unfold-right (lambda (i n) (values n (+ n 1))) 3 0) => #(2 1 0)
(after v (make-vector 4 'x) (vector-unfold! - v 1 3)) => #(x -1 -2 x)
(after v (make-vector 3 'x) (vector-unfold-right! (lambda (i n) (values n (+ n 1))) v 1 3 0))
  => #(x 1 0)
(list (vector-reverse-copy #(1 2 3) 1) (vector-concatenate '(#(1) #() #(2)))) => (#(3 2) #(1 2))
(vector-append-subvectors #(1 2 3) 0 1 #(4 5 6) 1 3) => #(1 5 6)
(list (vector-empty? #()) (vector= eq?) (vector= = #(1) #(1.0) #(1)) (vector= = #(1) #(1 2)))
  => (#t #t #t #f)
(list (vector-fold list 0 #(1 2)) (vector-fold-right list 0 #(1 2) #(3 4 5)))
  => (((0 1) 2) ((0 2 4) 1 3))
(after v (vector 1 2) (vector-map! + v #(10 20) #(100))) => #(111 2)
(list (vector-count < #(1 5) #(2 2)) (vector-cumulate + 0 #(1 2 3))) => (1 #(1 3 6))
(map (lambda (search) (search odd? #(1 2 3 4)))
  (list vector-index vector-index-right vector-skip vector-skip-right)) => (0 2 1 3)
(map (lambda (key) (vector-binary-search #(1 3 5) key -)) '(0 1 4 5)) => (#f 0 #f 2)
(list (vector-any memv #(1 2) #((3) (2))) (vector-every + #(1 2)) (vector-every + #()))
  => ((2) 2 #t)
(all (vector-partition odd? #(1 2 3 4 6))) => (#(1 3 2 4 6) 2)
(list (after v (vector 1 2) (vector-swap! v 0 1)) (after v (vector 1 2 3) (vector-reverse! v 1)))
  => (#(2 1) #(1 3 2))
(after v (vector 1 2 3 4) (vector-reverse-copy! v 1 v 0 3)) => #(1 3 2 1)
(list (reverse-vector->list #(1 2 3) 0 2) (reverse-list->vector '(1 2))) => ((2 1) #(2 1))
"""

WRONG = """
(stream-car stream-null)
(stream-cdr '(1))
(stream-match (stream 1) (() 0))
(list->stream 1)
(port->stream "file")
(stream-append stream-null '())
(stream-take -1 stream-null)
(stream-filter 1 stream-null)
(stream-map + stream-null 1)
(stream-range 0 'a)
(stream-ref (stream 1) 1)
(stream->list '(1))
(unbox 1)
(set-box! 1 2)
(hash-table default 1)
(hash-table 1)
(make-hash-table unordered)
(hash-table-set! (table) 1 2 3)
(hash-table-pop! (table))
(hash-table=? = (table) (table))
(hash-table-find 1 (table) list)
(hash-table-map - '())
(hash-table-union! (table) '())
(make-comparator number? 1 #f #f)
(make-list-comparator 1 list? null? car cdr)
(<? unordered 1 2)
(=? = 1 2)
(comparator-hash unordered 1)
(comparator-check-type numbers 'a)
(comparator-max-in-list numbers '())
(char-hash "a")
(number-hash 1 0)
(vector-unfold - -1)
(vector-unfold! - (vector) 0 1)
(vector-concatenate '(1))
(vector-append-subvectors #(1) 0)
(vector-fold + 0 '(1))
(vector-index 1 #())
(vector-swap! (vector 1) 0 1)
(vector-reverse-copy #(1) 2)
(vector-reverse-copy! (vector) 0 #(1))
(vector-binary-search #(1) 1 =)
(reverse-list->vector '(1 . 2))
"""

CHECKS = STREAMS + TABLES + COMPARATORS + VECTORS


def test_results_and_errors():
    check_expressions(results(CHECKS) + blames(WRONG), PRELUDE, ["-O0"])


def test_every_export_is_checked():
    assert not unchecked_exports([41, 111, 125, 128, 133], PRELUDE + CHECKS)
