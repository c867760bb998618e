;; The number procedures that take any number of arguments or return two results.
(define-library (schemeopt internal numbers)
  (export $+ $* $- $/ $min $max $gcd $lcm $= $< $> $<= $>=
          $floor/ $truncate/ $exact-integer-sqrt $rationalize)
  (import (schemeopt primitives) (schemeopt syntax))
  (begin
    (define-syntax from-the-left
      (syntax-rules ()
        ((_ operator clause ...)
         (case-lambda
           ((a b) (operator a b))
           clause ...
           ((a b . more)
            (do ((result (operator a b) (operator result (car more)))
                 (more more (cdr more)))
                ((null? more) result)))))))

    (define $+ (from-the-left + ((z) (+ z)) (() 0)))
    (define $* (from-the-left * ((z) (* z)) (() 1)))
    (define $- (from-the-left - ((z) (- z))))
    (define $/ (from-the-left / ((z) (/ z))))
    (define $min (from-the-left min ((x) (min x x))))
    (define $max (from-the-left max ((x) (max x x))))
    (define $gcd (from-the-left gcd ((n) (gcd n 0)) (() 0)))
    (define $lcm (from-the-left lcm ((n) (lcm n 1)) (() 1)))

    ;; Goes on after the answer is known, so that every argument is checked.
    (define-syntax pairwise
      (syntax-rules ()
        ((_ holds?)
         (case-lambda
           ((a b) (holds? a b))
           ((a) (holds? a a) #t)
           ((a . more)
            (do ((a a (car more))
                 (more more (cdr more))
                 (all? #t (and (holds? a (car more)) all?)))
                ((null? more) all?)))))))

    (define $= (pairwise =))
    (define $< (pairwise <))
    (define $> (pairwise >))
    (define $<= (pairwise <=))
    (define $>= (pairwise >=))

    (define ($floor/ n d)
      (values (floor-quotient n d) (floor-remainder n d)))

    (define ($truncate/ n d)
      (values (truncate-quotient n d) (truncate-remainder n d)))

    (define ($exact-integer-sqrt n)
      (unless (and (exact-integer? n) (>= n 0))
        (%fail-type 'exact-integer-sqrt "a non-negative exact integer" n))
      (let ((root (%integer-sqrt n)))
        (values root (- n (* root root)))))

    ;; Follows the continued fractions of 0 < low <= high until they part.
    (define (simplest-positive low high)
      (let ((whole (floor low)))
        (cond ((= whole low) whole)
              ((< whole (floor high)) (+ whole 1))
              (else (+ whole (/ (simplest-positive (/ (- high whole)) (/ (- low whole)))))))))

    (define (simplest-within x tolerance)
      (let ((low (- x tolerance))
            (high (+ x tolerance)))
        (cond ((positive? low) (simplest-positive low high))
              ((negative? high) (- (simplest-positive (- high) (- low))))
              (else 0))))

    (define ($rationalize x y)
      (cond ((not (real? x)) (%fail-type 'rationalize "a real number" x))
            ((not (real? y)) (%fail-type 'rationalize "a real number" y))
            ((and (exact? x) (exact? y)) (simplest-within x (abs y)))
            ((or (nan? x) (nan? y)) +nan.0)
            ((infinite? y) (if (infinite? x) +nan.0 0.0))
            ((infinite? x) x)
            (else (inexact (simplest-within (exact x) (abs (exact y)))))))))
