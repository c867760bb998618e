;; Many small string ports.
(import (scheme base) (scheme write))

(define (show value)
  (let ((port (open-output-string))) (write value port) (get-output-string port)))
(do ((i 0 (+ i 1))
     (sum 0 (+ sum
               (string-length (show i))
               (char->integer (read-char (open-input-string "hello world"))))))
    ((= i 4000000) (display sum)))
(newline)
