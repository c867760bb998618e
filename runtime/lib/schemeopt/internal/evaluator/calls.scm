;;; Nodes for calls.

;; `fail` is called with an operator's value that is not a procedure.
(define (call-node place fail operator operands)
  (define-syntax calling
    (syntax-rules ()
      ((_ (call argument ...) frame ((value node) ...))
       (lambda (frame)
         (with-values frame ((value node) ... (procedure operator))
           (if (procedure? procedure)
               (call place procedure argument ...)
               (fail procedure)))))))
  (define-syntax fixed
    (syntax-rules ()
      ((_ call (value node) ...)
       (apply (lambda (node ...) (calling (call value ...) frame ((value node) ...))) operands))))
  (case (length operands)
    ((0) (fixed %call-0-at))
    ((1) (fixed %call-1-at (a first)))
    ((2) (fixed %call-2-at (a first) (b second)))
    ((3) (fixed %call-3-at (a first) (b second) (c third)))
    ((4) (fixed %call-4-at (a first) (b second) (c third) (d fourth)))
    (else (let ((all (lambda (frame) (run-all operands frame))))
            (calling (%apply-at arguments) frame ((arguments all)))))))

;;; Common primitives run in line.
;;
;; A call gets such a node if its operator is a cell that holds the primitive when the call is
;; compiled. The node tests that the cell still does, and otherwise leaves the work to `general`,
;; the node that the call would have had. So a later (define (car x) ...) holds for earlier code.

;; Gives a list of ((primitive name count) . maker). A maker takes the cell, the place, `general`,
;; the extras and the operands. `finish` is a macro, which is given the primitive's call.
(define-syntax inline-table
  (syntax-rules ()
    ((_ extras finish (primitive operand ...) ...)
     (list (inline-row extras finish primitive operand ...) ...))))

(define-syntax inline-row
  (syntax-rules ()
    ((_ (extra ...) finish primitive operand ...)
     (cons (list primitive 'primitive (length '(operand ...)))
           (lambda (cell place general extra ... operand ...)
             (lambda (frame)
               (if (eq? (car cell) primitive)
                   (with-values frame ((operand operand) ...)
                     (begin (%enter-place! place)
                            (finish frame (primitive operand ...) extra ...)))
                   (general frame))))))))

(define-syntax give (syntax-rules () ((_ frame value) value)))

(define-syntax branch
  (syntax-rules ()
    ((_ frame test then otherwise) (if test (run then frame) (run otherwise frame)))))

(define inline-operations
  (inline-table () give
    (car a) (cdr a) (caar a) (cadr a) (cddr a) (caddr a) (cons a b) (set-car! a b) (set-cdr! a b)
    (+ a b) (+ a b c) (- a b) (* a b) (* a b c) (/ a b) (quotient a b) (remainder a b) (modulo a b)
    (vector-ref a b) (vector-set! a b c) (string-ref a b)))

;; A predicate's node is a whole `if`.
(define inline-tests
  (inline-table (then otherwise) branch
    (null? a) (pair? a) (not a) (zero? a) (eq? a b) (eqv? a b) (= a b) (< a b) (> a b) (<= a b)
    (>= a b)))

(define (find-inline table operator operands)
  (and (pair? operator)
       (let search ((rows table))
         (cond ((null? rows) #f)
               ((and (eq? (caaar rows) (car operator)) (= (caddr (caar rows)) (length operands)))
                (car rows))
               (else (search (cdr rows)))))))

(define (inline-name row) (cadar row))
(define (inline-maker row) (cdr row))
