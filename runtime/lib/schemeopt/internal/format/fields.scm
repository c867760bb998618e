;; The text of one value, in a field.

(define (padding text width fill)
  (make-string (max 0 (- width (string-length text))) fill))

(define (pad-left text width fill)
  (if (< (string-length text) width) (string-append (padding text width fill) text) text))

(define (displayed value)
  (cond ((string? value) value)
        ((number? value) (number->string value))
        ((symbol? value) (symbol->string value))
        (else (printed display value))))

(define (sign-text negative? plus?)
  (cond (negative? "-") (plus? "+") (else "")))

;; 1234567 as "1,234,567".
(define (grouped digits separator interval)
  (let next ((end (string-length digits)) (groups '()))
    (if (< 0 interval end)
        (let ((start (- end interval)))
          (next start (cons (string separator) (cons (substring digits start end) groups))))
        (%string-concatenate (cons (substring digits 0 end) groups)))))

;; The integer nearest to x * 10^power, for a flonum x >= 0. A tie goes to the even one.
;; Floating point decides wherever its error is too small to matter.
(define (scaled x power)
  (let* ((product (if (<= 0 power 15) (* x (inexact (expt 10 power))) +inf.0))
         (nearest (round product)))
    (if (and (< product 1e12) (< (abs (- product nearest)) 0.499))
        (exact nearest)
        (round (* (exact x) (expt 10 power))))))

;; 314 with 2 decimals is "3.14". At least `whole` digits come before the point.
(define (with-point integer decimals whole)
  (let* ((digits (pad-left (number->string integer) (+ decimals whole) #\0))
         (point (- (string-length digits) decimals)))
    (string-append (substring digits 0 point) "." (string-copy digits point))))

;; x >= 0 as "3.14e2". `plus` marks an exponent that is not negative.
(define (scientific x decimals plus exponent-width)
  (let* ((ratio (exact x))
         (guess (- (string-length (number->string (numerator ratio)))
                   (string-length (number->string (denominator ratio)))))
         (floor-log (if (< 0 ratio (expt 10 guess)) (- guess 1) guess)))
    ;; With no count of decimals, it takes the fewest that read back as x.
    (let try ((exponent floor-log) (count (or decimals 1)))
      (let ((digits (scaled x (- count exponent))))
        (cond ((not (or decimals (= (inexact (* digits (expt 10 (- exponent count)))) x)))
               (try floor-log (+ count 1)))
              ((>= digits (expt 10 (+ count 1))) (try (+ exponent 1) count))
              (else (string-append (with-point digits count 1) "e" (if (< exponent 0) "-" plus)
                                   (pad-left (number->string (abs exponent))
                                             exponent-width #\0))))))))

;; x >= 0 times 10^scale. From 1e21 on, most of the digits would be noise.
(define (fixed x decimals scale)
  (if (< x 1e21)
      (with-point (scaled x (+ decimals scale)) decimals 1)
      (scientific (* (exact x) (expt 10 scale)) decimals "" 1)))

;; Any number, with (magnitude-text x) for the magnitude of each finite part.
(define (inexact-text number plus? magnitude-text)
  (define (part-text part plus?)
    (let ((x (inexact part)))
      (if (finite? x)
          (string-append (sign-text (or (< x 0) (eqv? x -0.0)) plus?) (magnitude-text (abs x)))
          (number->string x))))
  (if (real? number)
      (part-text number plus?)
      (string-append (part-text (real-part number) plus?) (part-text (imag-part number) #t) "i")))

;; Makes the first letter of each word, or of the first only, upper case, and the rest lower.
(define (capitalized text every-word?)
  (let ((result (string-downcase text)))
    (let next ((i 0) (in-word? #f))
      (when (< i (string-length result))
        (let* ((c (string-ref result i)) (word? (or (char-alphabetic? c) (char-numeric? c))))
          (when (and word? (not in-word?)) (string-set! result i (char-upcase c)))
          (next (+ i 1) (or word? (and in-word? (not every-word?)))))))
    result))
