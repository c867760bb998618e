;; Tiny flonums in record fields and a vector. Stored raw, they need no tags and no boxes.
(import (scheme base) (scheme read) (scheme write))

(define-record-type spring (make-spring place speed) spring?
  (place place set-place!) (speed speed set-speed!))

(define count (read))
(define springs (list (make-spring 1e-30 0.0) (make-spring 0.0 1e-30)))
(define trace (make-vector 64 0.0))
(do ((step 0 (+ step 1))) ((= step count))
  (for-each (lambda (s)
              (set-speed! s (- (speed s) (* 0.01 (place s))))
              (set-place! s (+ (place s) (* 0.01 (speed s))))
              (vector-set! trace (modulo step 64) (place s)))
            springs))
(write (exact (round (* 1e33 (vector-ref trace 0)))))
