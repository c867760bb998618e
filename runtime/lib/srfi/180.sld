;; SRFI 180: JSON.
(define-library (srfi 180)
  (export json-error? json-error-reason json-null?
          json-nesting-depth-limit json-number-of-character-limit
          json-generator json-fold json-read json-lines-read json-sequence-read
          json-accumulator json-write)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments))
  (begin
    (define (json-null? value) (eq? value 'null))
    (define (json-error? value) (%json-error? value))

    (define (json-error-reason error)
      (check-type 'json-error-reason json-error? "a JSON error" error)
      (error-object-message error))

    (define (fail-json who cause . irritants)
      (%fail-json (string-append (symbol->string who) ": " cause) irritants)))
  (include "180/tokens.scm" "180/read.scm" "180/write.scm"))
