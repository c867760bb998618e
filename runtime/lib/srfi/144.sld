;; SRFI 144: flonums, to John Cowan's and Will Clinger's specification.
(define-library (srfi 144)
  (export flonum fladjacent flcopysign make-flonum
          flinteger-fraction flexponent flinteger-exponent flnormalized-fraction-exponent flsign-bit
          flonum? fl=? fl<? fl>? fl<=? fl>=? flunordered? flinteger? flzero? flpositive? flnegative?
          flodd? fleven? flfinite? flinfinite? flnan? flnormalized? fldenormalized?
          flmax flmin fl+ fl* fl+* fl- fl/ flabs flabsdiff flposdiff flsgn
          flnumerator fldenominator flfloor flceiling flround fltruncate
          flexp flexp2 flexp-1 flsquare flsqrt flcbrt flhypot flexpt
          fllog fllog1+ fllog2 fllog10 make-fllog-base
          flsin flcos fltan flasin flacos flatan flsinh flcosh fltanh flasinh flacosh flatanh
          flquotient flremainder flremquo
          flgamma flloggamma flfirst-bessel flsecond-bessel flerf flerfc)
  (import (schemeopt primitives) (schemeopt syntax)
          (schemeopt internal arguments) (schemeopt internal typed))
  (include-library-declarations "144/constants.scm")
  (begin
    (define least-normal 2.2250738585072014e-308)

    (define (flonum? value) (%flonum? value))

    (define (flonum number)
      (check-type 'flonum real? "a real number" number)
      (inexact number))

    (define-comparisons %as-flonum (fl=? =) (fl<? <) (fl>? >) (fl<=? <=) (fl>=? >=))

    (define-folding %as-flonum fl+ + (() 0.0))
    (define-folding %as-flonum fl* * (() 1.0))
    (define-folding %as-flonum fl- - ((x) (- (%as-flonum x))))
    (define-folding %as-flonum fl/ / ((x) (/ (%as-flonum x))))
    (define-folding %as-flonum flmax %c-fmax (() -inf.0))
    (define-folding %as-flonum flmin %c-fmin (() +inf.0))

    (define-typed %as-flonum
      ((flzero? x) (zero? x))
      ((flpositive? x) (positive? x))
      ((flnegative? x) (negative? x))
      ((flodd? x) (odd? x))
      ((fleven? x) (even? x))
      ((flnan? x) (not (= x x)))
      ((flunordered? x y) (not (and (= x x) (= y y))))
      ((flfinite? x) (< (abs x) +inf.0))
      ((flinfinite? x) (= (abs x) +inf.0))
      ((flinteger? x) (= (- x (floor x)) 0.0))
      ((flnormalized? x) (<= least-normal (abs x) fl-greatest))
      ((fldenormalized? x) (< 0.0 (abs x) least-normal))

      ((flabs x) (abs x))
      ((flabsdiff x y) (abs (- x y)))
      ((flsquare x) (square x))
      ((flfloor x) (floor x))
      ((flceiling x) (ceiling x))
      ((flround x) (round x))
      ((fltruncate x) (truncate x))
      ((flexp x) (exp x))
      ((flsin x) (sin x))
      ((flcos x) (cos x))
      ((fltan x) (tan x))

      ((flnumerator x) (if (and (flfinite? x) (not (zero? x))) (numerator x) x))
      ((fldenominator x) (cond ((flfinite? x) (denominator x)) ((flnan? x) x) (else 1.0))))

    (define-syntax define-as-in-c
      (syntax-rules ()
        ((_ parameters (name function) ...)
         (begin (define (name . parameters) (function . parameters)) ...))))

    (define-as-in-c (x)
      (flsqrt %c-sqrt) (flcbrt %c-cbrt) (flexp2 %c-exp2) (flexp-1 %c-expm1) (flexponent %c-logb)
      (fllog %c-log) (fllog1+ %c-log1p) (fllog2 %c-log2) (fllog10 %c-log10)
      (flasin %c-asin) (flacos %c-acos) (flsinh %c-sinh) (flcosh %c-cosh) (fltanh %c-tanh)
      (flasinh %c-asinh) (flacosh %c-acosh) (flatanh %c-atanh)
      (flgamma %c-tgamma) (flerf %c-erf) (flerfc %c-erfc))

    (define-as-in-c (x y)
      (fladjacent %c-nextafter) (flcopysign %c-copysign) (flposdiff %c-fdim)
      (flhypot %c-hypot) (flexpt %c-pow) (flremainder %c-fmod))

    (define-as-in-c (x y z) (fl+* %c-fma))

    (define flatan
      (case-lambda
        ((x) (atan (%as-flonum x)))
        ((y x) (%c-atan2 y x))))

    (define (make-fllog-base base)
      (unless (> (%as-flonum base) 1.0) (%fail-type 'make-fllog-base "greater than 1.0" base))
      (cond ((= base 2.0) fllog2)
            ((= base 10.0) fllog10)
            (else (let ((scale (%c-log base))) (lambda (x) (/ (%c-log x) scale))))))

    ;;; The parts of a flonum

    (define (flsgn x) (%c-copysign 1.0 x))

    (define (flsign-bit x) (if (negative? (%c-copysign 1.0 x)) 1 0))

    ;; A larger exponent would change no result.
    (define (make-flonum x exponent)
      (check-type 'make-flonum exact-integer? "an exact integer" exponent)
      (%c-ldexp x (inexact (max -4096 (min exponent 4096)))))

    (define (flinteger-fraction x)
      (let ((whole (truncate (%as-flonum x))))
        (values whole (%c-copysign (if (= x whole) 0.0 (- x whole)) x))))

    (define (flinteger-exponent x)
      (let ((exponent (%c-logb x)))
        (cond ((flfinite? exponent) (exact exponent))
              ((positive? exponent) 2147483647)
              ((negative? exponent) fl-integer-exponent-zero)
              (else fl-integer-exponent-nan))))

    (define (flnormalized-fraction-exponent x)
      (let ((exponent (+ (%c-logb x) 1.0)))
        (if (flfinite? exponent) (values (%c-ldexp x (- exponent)) (exact exponent)) (values x 0))))

    ;;; Division

    ;; Dividing x itself could round up to the next integer.
    (define (flquotient x y)
      (let ((rest (%c-fmod x y)))
        (if (flnan? rest) (/ x y) (%c-copysign (round (/ (- x rest) y)) (/ x y)))))

    (define (flremquo x y)
      (let ((rest (%c-remainder x y)))
        (values rest
                (if (and (flfinite? rest) (flfinite? y))
                    (remainder (round (/ (exact x) (exact y))) 2147483648)
                    0))))

    ;;; Special functions

    (define (flloggamma x)
      (values (%c-lgamma x)
              (cond ((zero? x) (flsgn x))
                    ((and (negative? x) (not (= x (floor x))) (odd? (floor x))) -1.0)
                    (else 1.0))))

    (define (bessel-order who order)
      (if (and (%fixnum? order) (<= (abs order) 2147483647))
          (inexact order)
          (%fail-type who "an exact integer of at most 31 bits" order)))

    (define (flfirst-bessel order x) (%c-jn (bessel-order 'flfirst-bessel order) x))
    (define (flsecond-bessel order x) (%c-yn (bessel-order 'flsecond-bessel order) x))))
