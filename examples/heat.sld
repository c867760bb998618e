;; Kernels for NumPy's arrays, for examples/heat.py. A grid arrives as one vector, row after row.
(define-library (heat)
  (export diffuse row-means)
  (import (scheme base) (srfi 4))
  (begin
    ;; Sets each inner cell of `new` to the mean of its neighbours in `old`.
    ;; Returns the largest change.
    (define (diffuse old new width)
      (define (at k) (f64vector-ref old k))
      (define (diffuse-row start change)
        (do ((k (+ start 1) (+ k 1))
             (change change
                     (let ((mean (/ (+ (at (- k width)) (at (+ k width)) (at (- k 1)) (at (+ k 1)))
                                    4.0)))
                       (f64vector-set! new k mean)
                       (max change (abs (- mean (at k)))))))
            ((>= k (+ start width -1)) change)))
      (do ((start width (+ start width))
           (change 0.0 (diffuse-row start change)))
          ((>= start (- (f64vector-length old) width)) change)))

    ;; A new vector, with the mean of each row.
    (define (row-means grid width)
      (let ((means (make-f64vector (quotient (f64vector-length grid) width))))
        (do ((row 0 (+ row 1))) ((= row (f64vector-length means)) means)
          (do ((k (* row width) (+ k 1))
               (sum 0.0 (+ sum (f64vector-ref grid k))))
              ((= k (* (+ row 1) width)) (f64vector-set! means row (/ sum width)))))))))
