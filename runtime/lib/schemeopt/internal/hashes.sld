;; The hash functions that SRFIs 13, 69, 125 and 128 share. Each takes an optional bound.
(define-library (schemeopt internal hashes)
  (export define-hash hash hash-by-identity string-hash string-ci-hash
          boolean-hash char-hash char-ci-hash symbol-hash number-hash number-key)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments))
  (begin
    (define (bounded who code bound)
      (if (and (exact-integer? bound) (positive? bound))
          (remainder code bound)
          (%fail-type who "a positive exact integer" bound)))

    (define-syntax define-hash
      (syntax-rules ()
        ((_ (name key) body ...)
         (begin
           (define (code-of key) body ...)
           (define name
             (case-lambda
               ((key) (code-of key))
               ((key bound) (bounded 'name (code-of key) bound))))))))

    (define-hash (hash key) (%hash-equal key))

    (define-hash (hash-by-identity key) (%hash-eqv key))

    (define-hash (boolean-hash key)
      (check-type 'boolean-hash boolean? "a boolean" key)
      (%hash-eqv key))

    (define-hash (symbol-hash key)
      (check-type 'symbol-hash symbol? "a symbol" key)
      (%hash-eqv key))

    (define-hash (char-hash key)
      (check-type 'char-hash char? "a character" key)
      (%hash-eqv key))

    (define-hash (char-ci-hash key)
      (check-type 'char-ci-hash char? "a character" key)
      (%hash-eqv (char-foldcase key)))

    ;; Numbers that are `=` get one hash. So a number is hashed as an exact integer if it equals
    ;; one, as a flonum if it is near one, and by its real part if its imaginary part is zero.
    (define (real-key real)
      (cond ((exact-integer? real) real)
            ((integer? real) (exact real))
            (else (inexact real))))

    (define (number-key key)
      (check-type 'number-hash number? "a number" key)
      (cond ((%fixnum? key) key)
            ((zero? (imag-part key)) (real-key (real-part key)))
            (else (cons (real-key (real-part key)) (real-key (imag-part key))))))

    (define-hash (number-hash key) (%hash-equal (number-key key)))

    ;; SRFI 13 adds a range, and lets a bound of zero stand for none.
    (define (hash-range who normalize text bound start end)
      (check-type who string? "a string" text)
      (let ((end (or end (string-length text))))
        (unless (and (%fixnum? start) (%fixnum? end) (<= 0 start end (string-length text)))
          (%fail who "not a range of the string" text start end))
        (let ((code (%hash-equal (normalize (substring text start end)))))
          (if (eqv? bound 0) code (bounded who code bound)))))

    (define-syntax define-string-hash
      (syntax-rules ()
        ((_ name normalize)
         (define name
           (case-lambda
             ((text)
              (check-type 'name string? "a string" text)
              (%hash-equal (normalize text)))
             ((text bound) (if (eqv? bound 0) (name text) (bounded 'name (name text) bound)))
             ((text bound start) (hash-range 'name normalize text bound start #f))
             ((text bound start end) (hash-range 'name normalize text bound start end)))))))

    (define-string-hash string-hash (lambda (text) text))
    (define-string-hash string-ci-hash string-foldcase)))
