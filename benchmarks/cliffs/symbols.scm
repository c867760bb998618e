;; Five million symbols, each used once.
(import (scheme base) (scheme write))

(define (name i) (string->symbol (string-append "item-" (number->string i))))
(do ((i 0 (+ i 1)) (sum 0 (+ sum (string-length (symbol->string (name i))))))
    ((= i 5000000) (display sum)))
(newline)
