;; What SRFI 162 asks every SRFI 128 to add.

(define default-comparator (make-default-comparator))
(define eq-comparator (make-eq-comparator))
(define eqv-comparator (make-eqv-comparator))
(define equal-comparator (make-equal-comparator))

(define boolean-comparator
  (new-comparator boolean? boolean=? (lambda (left right) (and (not left) right)) boolean-hash))
(define real-comparator (new-comparator real? = < number-hash))
(define char-comparator (new-comparator char? char=? char<? char-hash))
(define char-ci-comparator (new-comparator char? char-ci=? char-ci<? char-ci-hash))
(define string-comparator (new-comparator string? string=? string<? string-hash))
(define string-ci-comparator (new-comparator string? string-ci=? string-ci<? string-ci-hash))

(define pair-comparator (new-comparator pair? default=? default<? default-hash))
(define list-comparator (new-comparator list? default=? default<? default-hash))
(define vector-comparator (new-comparator vector? default=? default<? default-hash))

(define (extreme who comparator items beats?)
  (check-ordered who comparator)
  (check-list who items)
  (check-type who pair? "a list that is not empty" items)
  (do ((rest (cdr items) (cdr rest))
       (best (car items) (if (beats? comparator (car rest) best) (car rest) best)))
      ((null? rest) best)))

(define (greater? comparator left right) (less? comparator right left))

(define (comparator-max comparator first . others)
  (extreme 'comparator-max comparator (cons first others) greater?))

(define (comparator-min comparator first . others)
  (extreme 'comparator-min comparator (cons first others) less?))

(define (comparator-max-in-list comparator items)
  (extreme 'comparator-max-in-list comparator items greater?))

(define (comparator-min-in-list comparator items)
  (extreme 'comparator-min-in-list comparator items less?))
