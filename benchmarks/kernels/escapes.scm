;; A search that leaves by call/cc. The escape becomes a return, so nothing is captured.
(import (scheme base) (scheme read) (scheme write))

(define (find-first wanted? items)
  (call/cc
   (lambda (return)
     (for-each (lambda (item) (if (wanted? item) (return item))) items)
     #f)))

(define items (read))
(define count (read))
(write
 (do ((i 0 (+ i 1))
      (total 0 (+ total (or (find-first (lambda (x) (> x (remainder i 4))) items) 0))))
     ((= i count) total)))
