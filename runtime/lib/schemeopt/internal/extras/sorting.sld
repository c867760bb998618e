;; Sorting either a list or a vector, with the ordering before or after it.
(define-library (schemeopt internal extras sorting)
  (export sort sort! sorted? merge (rename sort merge-sort) (rename sort! merge-sort!)
          (rename sort stable-sort) (rename sort! stable-sort!))
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments) (srfi 132))
  (begin
    ;; The order is found from the ordering, which the optimizer often knows, and not from the data.
    (define-syntax define-on-sequence
      (syntax-rules ()
        ((_ (name less? items) on-list on-vector)
         (define (name one other)
           (let ((less? (if (procedure? other) other one))
                 (items (if (procedure? other) one other)))
             (cond ((not (procedure? less?)) (%fail 'name "no argument is a procedure" one other))
                   ((vector? items) on-vector)
                   ((list? items) on-list)
                   (else
                    (check-finite 'name items)
                    (%fail-type 'name "a list or a vector" items))))))))

    (define-on-sequence (sort less? items)
      (list-stable-sort less? items)
      (vector-stable-sort less? items))

    (define-on-sequence (sorted? less? items)
      (list-sorted? less? items)
      (vector-sorted? less? items))

    ;; Some programs use the result, and others go on with the argument.
    (define-on-sequence (sort! less? items)
      (let ((sorted (list-stable-sort less? items)))
        (do ((to items (cdr to)) (from sorted (cdr from)))
            ((null? from) sorted)
          (set-car! to (car from))))
      (begin
        (vector-stable-sort! less? items)
        items))

    (define (merge first second third)
      (define (checked less? left right)
        (check-procedures 'merge less?)
        (check-list 'merge left)
        (check-list 'merge right)
        (list-merge less? left right))
      (if (procedure? first) (checked first second third) (checked third first second)))))
