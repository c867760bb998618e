;; SRFI 143: fixnums, to John Cowan's specification.
(define-library (srfi 143)
  (export fx-width fx-greatest fx-least fixnum? fx=? fx<? fx>? fx<=? fx>=?
          fxzero? fxpositive? fxnegative? fxodd? fxeven? fxmax fxmin
          fx+ fx- fxneg fx* fxquotient fxremainder fxabs fxsquare fxsqrt
          fx+/carry fx-/carry fx*/carry
          fxnot fxand fxior fxxor fxarithmetic-shift fxarithmetic-shift-left
          fxarithmetic-shift-right fxbit-count fxlength fxif fxbit-set? fxcopy-bit fxfirst-set-bit
          fxbit-field fxbit-field-rotate fxbit-field-reverse)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal typed) (srfi 151))
  (begin
    (define fx-width 61)
    (define fx-greatest #xfffffffffffffff)
    (define fx-least #x-1000000000000000)

    (define (fixnum? value) (%fixnum? value))

    (define-comparisons %as-fixnum (fx=? =) (fx<? <) (fx>? >) (fx<=? <=) (fx>=? >=))

    (define-folding %as-fixnum fxmax max)
    (define-folding %as-fixnum fxmin min)
    (define-folding %as-fixnum fxand bitwise-and (() -1))
    (define-folding %as-fixnum fxior bitwise-ior (() 0))
    (define-folding %as-fixnum fxxor bitwise-xor (() 0))

    (define (shift-count who count)
      (if (>= count 0) count (%fail who "the count is negative" count)))

    ;; The sum's remainder by 2^fx-width, as a fixnum of either sign, and then its quotient.
    (define (with-carry sum)
      (let ((carry (arithmetic-shift (- sum fx-least) (- fx-width))))
        (values (- sum (arithmetic-shift carry fx-width)) carry)))

    (define-typed %as-fixnum
      ((fxzero? i) (zero? i))
      ((fxpositive? i) (positive? i))
      ((fxnegative? i) (negative? i))
      ((fxodd? i) (odd? i))
      ((fxeven? i) (even? i))

      ((fx+ i j) (%as-fixnum (+ i j)))
      ((fx- i j) (%as-fixnum (- i j)))
      ((fx* i j) (%as-fixnum (* i j)))
      ((fxneg i) (%as-fixnum (- i)))
      ((fxabs i) (%as-fixnum (abs i)))
      ((fxsquare i) (%as-fixnum (square i)))
      ((fxquotient i j) (%as-fixnum (quotient i j)))
      ((fxremainder i j) (remainder i j))
      ((fxsqrt i) (exact-integer-sqrt i))

      ((fx+/carry i j k) (with-carry (+ i j k)))
      ((fx-/carry i j k) (with-carry (- i j k)))
      ((fx*/carry i j k) (with-carry (+ (* i j) k)))

      ((fxnot i) (bitwise-xor i -1))
      ((fxarithmetic-shift i count) (%as-fixnum (arithmetic-shift i count)))
      ((fxarithmetic-shift-left i count)
       (%as-fixnum (arithmetic-shift i (shift-count 'fxarithmetic-shift-left count))))
      ((fxarithmetic-shift-right i count)
       (%as-fixnum (arithmetic-shift i (- (shift-count 'fxarithmetic-shift-right count)))))
      ((fxbit-count i) (bit-count i))
      ((fxlength i) (integer-length i))
      ((fxif mask i j) (bitwise-if mask i j))
      ((fxbit-set? index i) (bit-set? index i))
      ((fxfirst-set-bit i) (first-set-bit i))
      ((fxbit-field i start end) (%as-fixnum (bit-field i start end)))
      ((fxbit-field-rotate i count start end) (%as-fixnum (bit-field-rotate i count start end)))
      ((fxbit-field-reverse i start end) (%as-fixnum (bit-field-reverse i start end))))

    (define (fxcopy-bit index i set?)
      (%as-fixnum (copy-bit (%as-fixnum index) (%as-fixnum i) set?)))))
