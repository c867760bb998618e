;;; The vector procedures that call a procedure, and the variadic ones as values.
(define-library (schemeopt internal vectors)
  (import (schemeopt primitives) (schemeopt syntax))
  (export $vector-map $vector-for-each $vector-append $bytevector $bytevector-append $boolean=?)
  (begin
    (define (checked-length who vector)
      (if (vector? vector) (vector-length vector) (%fail-type who "a vector" vector)))

    (define (check-procedure who procedure)
      (unless (procedure? procedure) (%fail-type who "a procedure" procedure)))

    (define (shortest-length who vectors)
      (let ((size (checked-length who (car vectors))))
        (if (null? (cdr vectors)) size (min size (shortest-length who (cdr vectors))))))

    (define (items-at index vectors)
      (if (null? vectors)
          '()
          (cons (vector-ref (car vectors) index) (items-at index (cdr vectors)))))

    ;; The caller gets a copy, so that what it stores there never reaches a later return.
    (define-syntax tabulate
      (syntax-rules ()
        ((_ (index count) result)
         (let ((size count))
           (do ((index 0 (+ index 1))
                (results (%make-results size) (%add-result! results index result)))
               ((>= index size) (vector-copy results)))))))

    (define-syntax repeat
      (syntax-rules ()
        ((_ (index count) effect)
         (let ((size count))
           (do ((index 0 (+ index 1))) ((>= index size)) effect)))))

    (define $vector-map
      (case-lambda
        ((procedure vector)
         (check-procedure 'vector-map procedure)
         (tabulate (index (checked-length 'vector-map vector))
           (procedure (vector-ref vector index))))
        ((procedure left right)
         (check-procedure 'vector-map procedure)
         (tabulate (index (min (checked-length 'vector-map left)
                               (checked-length 'vector-map right)))
           (procedure (vector-ref left index) (vector-ref right index))))
        ((procedure first . others)
         (check-procedure 'vector-map procedure)
         (let ((vectors (cons first others)))
           (tabulate (index (shortest-length 'vector-map vectors))
             (apply procedure (items-at index vectors)))))))

    (define $vector-for-each
      (case-lambda
        ((procedure vector)
         (check-procedure 'vector-for-each procedure)
         (repeat (index (checked-length 'vector-for-each vector))
           (procedure (vector-ref vector index))))
        ((procedure left right)
         (check-procedure 'vector-for-each procedure)
         (repeat (index (min (checked-length 'vector-for-each left)
                             (checked-length 'vector-for-each right)))
           (procedure (vector-ref left index) (vector-ref right index))))
        ((procedure first . others)
         (check-procedure 'vector-for-each procedure)
         (let ((vectors (cons first others)))
           (repeat (index (shortest-length 'vector-for-each vectors))
             (apply procedure (items-at index vectors)))))))

    (define (check-each who valid? expected arguments)
      (do ((rest arguments (cdr rest))) ((null? rest) arguments)
        (unless (valid? (car rest)) (%fail-type who expected (car rest)))))

    (define ($vector-append . vectors)
      (%concatenate-vectors (check-each 'vector-append vector? "a vector" vectors)))

    (define ($bytevector-append . bytevectors)
      (%concatenate-bytevectors
       (check-each 'bytevector-append bytevector? "a bytevector" bytevectors)))

    (define (byte? value) (and (%fixnum? value) (%byte? value)))

    (define ($bytevector . bytes)
      (%list->bytevector (check-each 'bytevector byte? "a byte" bytes)))

    (define ($boolean=? first second . others)
      (let ((booleans (check-each 'boolean=? boolean? "a boolean"
                                  (cons first (cons second others)))))
        (not (memq (not first) booleans))))))
