;; A list that is kept sorted by consing and sorting again.
(import (scheme base) (scheme write) (srfi 132))

(do ((k 0 (+ k 1))
     (seed 1 (modulo (* seed 48271) 2147483647))
     (sorted '() (list-sort < (cons seed sorted))))
    ((= k 8000) (display (car sorted))))
(newline)
