;; Caseless comparison and case conversion of Cyrillic text.
(import (scheme base) (scheme write) (scheme char))

(define mixed (string-copy "Бибтьмжзйпрфбтьмжзйпрф"))
(define upper (string-upcase mixed))
(do ((i 0 (+ i 1))
     (sum 0 (+ sum (if (string-ci=? mixed upper) 1 0) (string-length (string-downcase upper)))))
    ((= i 1500000) (display sum)))
(newline)
