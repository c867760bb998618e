;; Short-lived vectors of 160 KB, beside a live heap of 100 MB.
(import (scheme base) (scheme write))

(define live (do ((i 0 (+ i 1)) (all '() (cons (vector i i) all))) ((= i 2500000) all)))
(do ((k 0 (+ k 1)) (sum 0 (+ sum (vector-ref (make-vector 20000 k) (modulo k 20000)))))
    ((= k 10000) (display (+ sum (length live)))))
(newline)
