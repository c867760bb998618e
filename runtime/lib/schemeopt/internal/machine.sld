;; The open-coded primitives that take any number of arguments, for use as values.
(define-library (schemeopt internal machine)
  (export $apply $list $values $vector)
  (import (schemeopt primitives) (schemeopt syntax))
  (begin
    (define ($list . items) items)

    (define ($vector . items) (list->vector items))

    (define $values
      (case-lambda
        ((value) value)
        (items (%list->values items))))

    (define ($apply procedure first . more)
      (apply procedure
             (let spread ((first first) (more more))
               (if (null? more)
                   first
                   (cons first (spread (car more) (cdr more)))))))))
