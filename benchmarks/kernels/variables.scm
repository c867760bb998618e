;; A loop that assigns a flonum variable. The variable needs no box, so it can stay a raw double.
(import (scheme base) (scheme read) (scheme write))

(define (sum numbers)
  (let ((total 0.0))
    (do ((i 0 (+ i 1))) ((= i (vector-length numbers)) total)
      (set! total (+ total (vector-ref numbers i))))))

(define numbers (make-vector 1000 1.5))
(define count (read))
(write
 (do ((i 0 (+ i 1))
      (total 0.0 (+ total (sum numbers))))
     ((= i count) total)))
