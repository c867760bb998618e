;; SRFI 27: sources of random bits. The generator is in runtime/numbers/random.c.
(define-library (srfi 27)
  (export random-integer random-real default-random-source make-random-source random-source?
          random-source-state-ref random-source-state-set!
          random-source-randomize! random-source-pseudo-randomize!
          random-source-make-integers random-source-make-reals)
  (import (schemeopt primitives) (schemeopt syntax))
  (begin
    (define-record-type random-source
      (source-with private:state)
      random-source?
      (private:state source-state))

    (define state-size 32)

    (define (state-of who source)
      (if (random-source? source)
          (source-state source)
          (%fail-type who "a random source" source)))

    (define (seeded-state i j)
      (let ((state (make-bytevector state-size 0)))
        ;; The size of i goes first, so that no two pairs make the same run of words.
        (%random-stir! state (integer-length i))
        (%random-stir! state i)
        (%random-stir! state j)
        state))

    (define (make-random-source) (source-with (seeded-state 0 0)))

    (define default-state (seeded-state 0 0))
    (define default-random-source (source-with default-state))

    (define (integer-below who state bound)
      (if (and (exact-integer? bound) (positive? bound))
          (%random-integer state bound)
          (%fail-type who "a positive exact integer" bound)))

    (define (random-integer bound) (integer-below 'random-integer default-state bound))
    (define (random-real) (%random-real default-state))

    (define (random-source-state-ref source)
      (bytevector-copy (state-of 'random-source-state-ref source)))

    ;; From all zeros the generator would never move.
    (define (state? value)
      (and (bytevector? value)
           (= (bytevector-length value) state-size)
           (not (equal? value (make-bytevector state-size 0)))))

    (define (random-source-state-set! source state)
      (unless (state? state)
        (%fail-type 'random-source-state-set! "the state of a random source" state))
      (bytevector-copy! (state-of 'random-source-state-set! source) 0 state))

    (define (random-source-randomize! source)
      (%random-stir! (state-of 'random-source-randomize! source) #f))

    (define (random-source-pseudo-randomize! source i j)
      (define (checked index)
        (if (and (exact-integer? index) (>= index 0))
            index
            (%fail-type 'random-source-pseudo-randomize! "a non-negative exact integer" index)))
      (bytevector-copy! (state-of 'random-source-pseudo-randomize! source)
                        0
                        (seeded-state (checked i) (checked j))))

    (define (random-source-make-integers source)
      (let ((state (state-of 'random-source-make-integers source)))
        (lambda (bound) (integer-below 'random-integer state bound))))

    (define (exact-fractions state unit)
      (let ((steps (ceiling (/ unit))))
        (lambda () (/ (+ (%random-integer state (- steps 1)) 1) steps))))

    (define (inexact-fractions state unit)
      (let ((next-exact (exact-fractions state (exact unit))))
        (lambda ()
          (let retry ()
            (let ((x (inexact (next-exact))))
              (if (< x 1.0) x (retry)))))))

    ;; How far apart the results of %random-real lie: 2^-52.
    (define usual-unit 2.220446049250313e-16)

    (define random-source-make-reals
      (case-lambda
        ((source) (random-source-make-reals source usual-unit))
        ((source unit)
         (let ((state (state-of 'random-source-make-reals source)))
           (cond ((not (and (real? unit) (< 0 unit 1)))
                  (%fail-type 'random-source-make-reals "a real number between 0 and 1" unit))
                 ((exact? unit) (exact-fractions state unit))
                 ((< unit usual-unit) (inexact-fractions state unit))
                 (else (lambda () (%random-real state))))))))))
