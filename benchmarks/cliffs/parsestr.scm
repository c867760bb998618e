;; A long string that is opened again and again, mostly just to read its first datum.
(import (scheme base) (scheme write) (scheme read))

(define text (string-append "(header 1) " (make-string 100000 #\a)))
(define (count-all port)
  (do ((char (read-char port) (read-char port)) (count 0 (+ count 1))) ((eof-object? char) count)))
(do ((i 0 (+ i 1))
     (sum 0 (+ sum
               (cadr (read (open-input-string text)))
               (if (= 0 (modulo i 20)) (count-all (open-input-string text)) 0))))
    ((= i 50000) (display sum)))
(newline)
