(define-record-type comparator
  (new-comparator private:type-test equality ordering hash)
  comparator?
  (private:type-test comparator-type-test-predicate)
  (equality comparator-equality-predicate)
  (ordering comparator-ordering-predicate)
  (hash comparator-hash-function))

(define (check-comparator who value) (check-type who comparator? "a comparator" value))

(define (no-ordering left right) (%fail '<? "the comparator has no ordering" left right))
(define (no-hash key) (%fail 'comparator-hash "the comparator has no hash function" key))
(define (anything? value) #t)

;; As in SRFI 114, #t stands for a type test that accepts anything, or for the ordering's equality.
(define (make-comparator type-test equality ordering hash)
  (let ((type-test (if (eq? type-test #t) anything? type-test))
        (equality (if (and (eq? equality #t) ordering)
                      (lambda (left right) (not (or (ordering left right) (ordering right left))))
                      equality))
        (ordering (or ordering no-ordering))
        (hash (or hash no-hash)))
    (check-procedures 'make-comparator type-test equality ordering hash)
    (new-comparator type-test equality ordering hash)))

(define (comparator-ordered? comparator)
  (check-comparator 'comparator-ordered? comparator)
  (not (eq? (comparator-ordering-predicate comparator) no-ordering)))

(define (comparator-hashable? comparator)
  (check-comparator 'comparator-hashable? comparator)
  (not (eq? (comparator-hash-function comparator) no-hash)))

;;; Using a comparator

(define (accepts? comparator value) ((comparator-type-test-predicate comparator) value))
(define (same? comparator left right) ((comparator-equality-predicate comparator) left right))
(define (less? comparator left right) ((comparator-ordering-predicate comparator) left right))
(define (hash-by comparator value) ((comparator-hash-function comparator) value))

(define (comparator-test-type comparator value)
  (check-comparator 'comparator-test-type comparator)
  (accepts? comparator value))

(define (comparator-check-type comparator value)
  (check-comparator 'comparator-check-type comparator)
  (if (accepts? comparator value)
      #t
      (%fail-type 'comparator-check-type "a value of the comparator's type" value)))

(define (comparator-hash comparator value)
  (check-comparator 'comparator-hash comparator)
  (hash-by comparator value))

(define (check-ordered who comparator)
  (check-comparator who comparator)
  (unless (comparator-ordered? comparator) (%fail who "the comparator has no ordering")))

(define-syntax define-relation
  (syntax-rules ()
    ((_ (name comparator left right) check holds?)
     (define name
       (case-lambda
         ((comparator left right) (check 'name comparator) holds?)
         ((comparator left right . more)
          (check 'name comparator)
          (let next ((left left) (right right) (more more))
            (if (null? more) holds? (and holds? (next right (car more) (cdr more)))))))))))

(define-relation (=? by left right) check-comparator (same? by left right))
(define-relation (<? by left right) check-ordered (less? by left right))
(define-relation (>? by left right) check-ordered (less? by right left))
(define-relation (<=? by left right) check-ordered (or (same? by left right) (less? by left right)))
(define-relation (>=? by left right) check-ordered (or (same? by left right) (less? by right left)))

(define-syntax comparator-if<=>
  (syntax-rules ()
    ((_ left right if-less if-same if-greater)
     (comparator-if<=> (make-default-comparator) left right if-less if-same if-greater))
    ((_ comparator left right if-less if-same if-greater)
     (let ((by comparator) (a left) (b right))
       (check-ordered 'comparator-if<=> by)
       (cond ((less? by a b) if-less) ((same? by a b) if-same) (else if-greater))))))

;;; Hashing

(define-syntax hash-bound (syntax-rules () ((_) 1073741824)))
(define-syntax hash-salt (syntax-rules () ((_) 271828183)))

;; Combines the hash so far with a part's, which may be any exact integer. No step makes a bignum.
(define (mix code part)
  (bitwise-xor (* 1000003 (modulo code 1099511627689)) (%hash-eqv part)))

;;; Comparators for compound values. One has an ordering, or a hash, if those of its parts all do.

(define (make-pair-comparator cars cdrs)
  (check-type 'make-pair-comparator comparator? "a comparator" cars cdrs)
  (make-comparator
   (lambda (value) (and (pair? value) (accepts? cars (car value)) (accepts? cdrs (cdr value))))
   (lambda (left right)
     (and (same? cars (car left) (car right)) (same? cdrs (cdr left) (cdr right))))
   (and (comparator-ordered? cars)
        (comparator-ordered? cdrs)
        (lambda (left right)
          (if (same? cars (car left) (car right))
              (less? cdrs (cdr left) (cdr right))
              (less? cars (car left) (car right)))))
   (and (comparator-hashable? cars)
        (comparator-hashable? cdrs)
        (lambda (pair) (mix (mix 1 (hash-by cars (car pair))) (hash-by cdrs (cdr pair)))))))

(define (make-list-comparator elements type? empty? head tail)
  (check-comparator 'make-list-comparator elements)
  (check-procedures 'make-list-comparator type? empty? head tail)
  (make-comparator
   (lambda (value)
     (and (type? value)
          (let next ((rest value))
            (or (empty? rest) (and (accepts? elements (head rest)) (next (tail rest)))))))
   (lambda (left right)
     (let next ((left left) (right right))
       (if (or (empty? left) (empty? right))
           (and (empty? left) (empty? right))
           (and (same? elements (head left) (head right)) (next (tail left) (tail right))))))
   (and (comparator-ordered? elements)
        (lambda (left right)
          (let next ((left left) (right right))
            (cond ((empty? right) #f)
                  ((empty? left) #t)
                  ((same? elements (head left) (head right)) (next (tail left) (tail right)))
                  (else (less? elements (head left) (head right)))))))
   (and (comparator-hashable? elements)
        (lambda (items)
          (do ((rest items (tail rest)) (code 1 (mix code (hash-by elements (head rest)))))
              ((empty? rest) code))))))

;; For two sequences of the same size: the first index at which they differ, or #f.
(define (first-difference same? size ref left right)
  (let next ((index 0))
    (and (< index size)
         (if (same? (ref left index) (ref right index)) (next (+ index 1)) index))))

(define (same-sequences? same? size-of ref left right)
  (and (= (size-of left) (size-of right))
       (not (first-difference same? (size-of left) ref left right))))

;; The shorter sequence is the lesser.
(define (lesser-sequence? same? less? size-of ref left right)
  (if (= (size-of left) (size-of right))
      (let ((index (first-difference same? (size-of left) ref left right)))
        (and index (less? (ref left index) (ref right index))))
      (< (size-of left) (size-of right))))

(define (make-vector-comparator elements type? size-of ref)
  (check-comparator 'make-vector-comparator elements)
  (check-procedures 'make-vector-comparator type? size-of ref)
  (let ((same? (comparator-equality-predicate elements))
        (less? (comparator-ordering-predicate elements)))
    (make-comparator
     (lambda (value)
       (and (type? value)
            (let next ((index (- (size-of value) 1)))
              (or (< index 0) (and (accepts? elements (ref value index)) (next (- index 1)))))))
     (lambda (left right) (same-sequences? same? size-of ref left right))
     (and (comparator-ordered? elements)
          (lambda (left right) (lesser-sequence? same? less? size-of ref left right)))
     (and (comparator-hashable? elements)
          (lambda (items)
            (do ((index (- (size-of items) 1) (- index 1))
                 (code 1 (mix code (hash-by elements (ref items index)))))
                ((< index 0) code)))))))
