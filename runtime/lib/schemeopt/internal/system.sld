(define-library (schemeopt internal system)
  (import (schemeopt primitives) (schemeopt syntax))
  (export $exit $%write-values)
  (begin
    (define ($%write-values . values)
      (for-each (lambda (value) (unless (eq? value (if #f #f)) (write value) (newline))) values))

    (define $exit
      (case-lambda
        (() ($exit #t))
        ((status)
         ;; A host unwinds for itself, and only as far as its own call.
         (%exit-to-host status)
         (%unwind-all)
         (%exit status))))))
