;; SRFI 151: bitwise operations. A field is the bits from `start` up to, but not including, `end`.
(define-library (srfi 151)
  (export bitwise-not bitwise-and bitwise-ior bitwise-xor bitwise-eqv bitwise-nand bitwise-nor
          bitwise-andc1 bitwise-andc2 bitwise-orc1 bitwise-orc2
          arithmetic-shift bit-count integer-length bitwise-if
          bit-set? copy-bit bit-swap any-bit-set? every-bit-set? first-set-bit
          bit-field bit-field-any? bit-field-every? bit-field-clear bit-field-set
          bit-field-replace bit-field-replace-same bit-field-rotate bit-field-reverse
          bits->list list->bits bits->vector vector->bits bits
          bitwise-fold bitwise-for-each bitwise-unfold make-bitwise-generator)
  (import (schemeopt primitives) (schemeopt syntax))
  (begin
    (define (bitwise-nand a b) (bitwise-not (bitwise-and a b)))
    (define (bitwise-nor a b) (bitwise-not (bitwise-ior a b)))
    (define (bitwise-andc1 a b) (bitwise-and (bitwise-not a) b))
    (define (bitwise-andc2 a b) (bitwise-and a (bitwise-not b)))
    (define (bitwise-orc1 a b) (bitwise-ior (bitwise-not a) b))
    (define (bitwise-orc2 a b) (bitwise-ior a (bitwise-not b)))

    (define bitwise-eqv
      (case-lambda
        ((a b) (bitwise-not (bitwise-xor a b)))
        (integers
         (let ((parity (apply bitwise-xor integers)))
           (if (even? (length integers)) (bitwise-not parity) parity)))))

    (define (bitwise-if mask ones zeros)
      (bitwise-xor zeros (bitwise-and mask (bitwise-xor ones zeros))))

    ;; Single bits.

    (define (checked-index who index)
      (if (and (exact-integer? index) (>= index 0))
          index
          (%fail-type who "a non-negative exact integer" index)))

    (define (copy-bit index n set?)
      (let ((bit (arithmetic-shift 1 (checked-index 'copy-bit index))))
        (if set? (bitwise-ior n bit) (bitwise-andc2 n bit))))

    (define (bit-swap i j n)
      (if (eq? (bit-set? (checked-index 'bit-swap i) n) (bit-set? (checked-index 'bit-swap j) n))
          n
          (bitwise-xor n (arithmetic-shift 1 i) (arithmetic-shift 1 j))))

    (define (any-bit-set? mask n) (not (zero? (bitwise-and mask n))))
    (define (every-bit-set? mask n) (= (bitwise-and mask n) mask))
    (define (first-set-bit n) (- (integer-length (bitwise-and n (- n))) 1))

    ;; Fields.

    (define (field-width who start end)
      (if (<= (checked-index who start) (checked-index who end))
          (- end start)
          (%fail who "the field ends before it starts" start end)))

    (define (ones width) (- (arithmetic-shift 1 width) 1))

    (define (field-mask who start end)
      (arithmetic-shift (ones (field-width who start end)) start))

    (define (bit-field n start end)
      (let ((width (field-width 'bit-field start end)))
        (bitwise-and (arithmetic-shift n (- start)) (ones width))))

    (define (bit-field-any? n start end)
      (any-bit-set? (field-mask 'bit-field-any? start end) n))

    (define (bit-field-every? n start end)
      (every-bit-set? (field-mask 'bit-field-every? start end) n))

    (define (bit-field-clear n start end)
      (bitwise-andc2 n (field-mask 'bit-field-clear start end)))

    (define (bit-field-set n start end)
      (bitwise-ior n (field-mask 'bit-field-set start end)))

    (define (bit-field-replace n source start end)
      (let ((mask (field-mask 'bit-field-replace start end)))
        (bitwise-if mask (arithmetic-shift source start) n)))

    (define (bit-field-replace-same n source start end)
      (bitwise-if (field-mask 'bit-field-replace-same start end) source n))

    (define (bit-field-rotate n count start end)
      (let* ((width (field-width 'bit-field-rotate start end))
             (left (modulo count (max width 1)))
             (field (bit-field n start end))
             (rotated (bitwise-ior (arithmetic-shift field left)
                                   (arithmetic-shift field (- left width)))))
        (bit-field-replace n rotated start end)))

    (define (bit-field-reverse n start end)
      (let* ((width (field-width 'bit-field-reverse start end))
             (reversed (tabulate-bits width (lambda (i) (bit-set? (- end i 1) n)))))
        (bit-field-replace n reversed start end)))

    ;; Conversions. The first boolean is the least bit.

    ;; Long integers are joined from halves: adding one bit at a time would be quadratic.
    (define (tabulate-bits count set?)
      (let build ((start 0) (end count))
        (if (> (- end start) 60)
            (let ((middle (quotient (+ start end) 2)))
              (bitwise-ior (build start middle)
                           (arithmetic-shift (build middle end) (- middle start))))
            (do ((i (- end 1) (- i 1))
                 (n 0 (+ n n (if (set? i) 1 0))))
                ((< i start) n)))))

    (define bits->list
      (case-lambda
        ((n) (bits->list n (integer-length n)))
        ((n count)
         (do ((i (- (checked-index 'bits->list count) 1) (- i 1))
              (booleans '() (cons (bit-set? i n) booleans)))
             ((< i 0) booleans)))))

    (define bits->vector
      (case-lambda
        ((n) (list->vector (bits->list n)))
        ((n count) (list->vector (bits->list n (checked-index 'bits->vector count))))))

    (define (vector->bits booleans)
      (tabulate-bits (vector-length booleans) (lambda (i) (vector-ref booleans i))))

    (define (list->bits booleans) (vector->bits (list->vector booleans)))
    (define (bits . booleans) (list->bits booleans))

    ;; Iteration, from the least bit.

    (define (bitwise-fold combine seed n)
      (let ((count (integer-length n)))
        (do ((i 0 (+ i 1))
             (result seed (combine (bit-set? i n) result)))
            ((= i count) result))))

    (define (bitwise-for-each visit n)
      (let ((count (integer-length n)))
        (do ((i 0 (+ i 1)))
            ((= i count))
          (visit (bit-set? i n)))))

    (define (bitwise-unfold stop? set? successor seed)
      (let loop ((state seed) (booleans '()))
        (if (stop? state)
            (list->bits (reverse booleans))
            (let ((bit (set? state)))
              (loop (successor state) (cons bit booleans))))))

    (define (make-bitwise-generator n)
      (unless (exact-integer? n) (%fail-type 'make-bitwise-generator "an exact integer" n))
      (let ((index -1))
        (lambda ()
          (set! index (+ index 1))
          (bit-set? index n))))))
