;; Assembles and runs a stack machine whose instructions are dispatched by `case`.
(import (scheme base) (scheme read) (scheme write))

;; A label is a string; a jump's operand becomes the address of its label.
(define (assemble source)
  (let loop ((source source) (address 0) (labels '()) (code '()))
    (cond ((null? source)
           (list->vector
            (map (lambda (word) (if (pair? word) (cdr (assoc (car word) labels)) word))
                 (reverse code))))
          ((string? (car source))
           (loop (cdr source) address (cons (cons (car source) address) labels) code))
          (else (loop (cdr source) (+ address 1) labels (cons (car source) code))))))

(define (execute code input)
  (let ((stack (make-vector 64 0))
        (memory (make-vector 8 input)))
    (let run ((pc 0) (top -1))
      (define (operand) (vector-ref code (+ pc 1)))
      (define (push value)
        (vector-set! stack (+ top 1) value)
        (run (+ pc 2) (+ top 1)))
      (define (binary f)
        (vector-set! stack (- top 1) (f (vector-ref stack (- top 1)) (vector-ref stack top)))
        (run (+ pc 1) (- top 1)))
      (case (vector-ref code pc)
        ((push) (push (operand)))
        ((load) (push (vector-ref memory (operand))))
        ((store) (vector-set! memory (operand) (vector-ref stack top)) (run (+ pc 2) (- top 1)))
        ((add) (binary +))
        ((subtract) (binary -))
        ((multiply) (binary *))
        ((divide) (binary quotient))
        ((modulo) (binary modulo))
        ((jump) (run (operand) top))
        ((if-zero) (run (if (zero? (vector-ref stack top)) (operand) (+ pc 2)) (- top 1)))
        ((halt) (vector-ref stack top))
        (else (error "unknown instruction" (vector-ref code pc)))))))

;; Adds up the lengths of the Collatz sequences that start at or below cell 0.
(define collatz
  '(push 0 store 2
    "next" load 0 if-zero ("done") load 0 store 1
    "step" load 1 push 1 subtract if-zero ("reached")
    load 2 push 1 add store 2
    load 1 push 2 modulo if-zero ("even")
    load 1 push 3 multiply push 1 add store 1 jump ("step")
    "even" load 1 push 2 divide store 1 jump ("step")
    "reached" load 0 push 1 subtract store 0 jump ("next")
    "done" load 2 halt))

(write (execute (assemble collatz) (read)))
(newline)
