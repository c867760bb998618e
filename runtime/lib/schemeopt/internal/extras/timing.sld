;; Clocks, and timing an expression.
(define-library (schemeopt internal extras timing)
  (export time runtime real-time (rename real-time current-milliseconds)
          (rename current-jiffy get-internal-real-time) internal-time-units-per-second)
  (import (schemeopt primitives) (schemeopt syntax))
  (begin
    (define internal-time-units-per-second (jiffies-per-second))

    (define (runtime) (/ (inexact (current-jiffy)) (jiffies-per-second)))
    (define (real-time) (quotient (current-jiffy) (quotient (jiffies-per-second) 1000)))

    (define-syntax time
      (syntax-rules ()
        ((_ expression)
         (let*-values (((start) (current-jiffy)) (results expression))
           (report-time (- (current-jiffy) start))
           (apply values results)))))

    (define (report-time jiffies)
      (let ((microseconds (quotient jiffies (quotient (jiffies-per-second) 1000000)))
            (port (current-error-port)))
        (write-string "time: " port)
        (write (/ microseconds 1000.0) port)
        (write-string " ms\n" port)))))
