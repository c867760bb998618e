(define-library (schemeopt system)
  (import (schemeopt primitives) (schemeopt syntax))
  (export $exit)
  (begin
    (define $exit
      (case-lambda
        (() ($exit #t))
        ((status)
         (%unwind-all)
         (%exit status))))))
