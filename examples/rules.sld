;; A rules engine, for examples/rules.py. Orders and rules are JSON, so objects are hash tables.
(define-library (rules)
  (export decide)
  (import (scheme base) (srfi 1) (srfi 69) (schemeopt python))
  (begin
    (define-record-type decision
      (make-decision approved fired-rules discount)
      decision?
      (approved decision-approved)
      (fired-rules decision-fired-rules)
      (discount decision-discount))

    ;; The value at a path such as ["customer", "country"], or None if there is none.
    (define (follow path data)
      (cond ((null? path) data)
            ((hash-table? data)
             (follow (cdr path) (hash-table-ref/default data (car path) (if #f #f))))
            (else (if #f #f))))

    ;; A list is an operator and its operands. Anything else stands for itself.
    (define (evaluate term order look-up)
      (define (value-of term) (evaluate term order look-up))
      (if (pair? term)
          (let ((operands (cdr term)))
            (case (string->symbol (car term))
              ((field) (follow operands order))
              ((missing) (python-none? (follow operands order)))
              ((look-up) (apply look-up (map value-of operands)))
              ((all) (every value-of operands))
              ((any) (any value-of operands))
              ((in) (and (member (value-of (first operands)) (cdr operands)) #t))
              ((>) (apply > (map value-of operands)))
              (else (error "unknown operator" (car term)))))
          term))

    ;; Applies the rules whose conditions hold. `look-up` answers what the order cannot.
    (define (decide rules order look-up)
      (define (holds? rule) (evaluate (hash-table-ref rule "when") order look-up))
      (let ((fired (filter holds? rules)))
        (define (each key default)
          (map (lambda (rule) (hash-table-ref/default rule key default)) fired))
        (make-decision (not (any values (each "reject" #f)))
                       (each "name" "")
                       (apply max 0 (each "discount" 0)))))))
