;; SRFI 111: boxes.
(define-library (srfi 111)
  (include-library-declarations "111/exports.scm")
  (import (schemeopt syntax))
  (begin
    (define-record-type <box> (box value) box? (value unbox set-box!))))
