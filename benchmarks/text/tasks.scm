;; Does the task that is named on the command line to standard input, and prints a summary of the
;; result and the seconds that the work took. tasks.py and tasks.guile do the same.
(import (scheme base) (scheme process-context) (scheme time) (scheme write)
        (only (srfi 13) string-contains) (srfi 115) (srfi 180))

(define text (read-string 1000000000))

(define (count-matches sre)
  (let ((re (regexp sre)))
    (lambda () (regexp-fold re (lambda (i match text count) (+ count 1)) 0 text))))

(define (count-occurrences part)
  (lambda ()
    (let next ((from 0) (count 0))
      (let ((at (string-contains text part from)))
        (if at (next (+ at 1) (+ count 1)) count)))))

(define (sum-fields)
  (let ((lines (regexp-split "\n" text))
        (re (rx bos ($ (+ (/ "09"))) (= 3 "." (+ (/ "09"))) " " ($ (+ (/ "AZ"))) " "
                ($ (+ (~ " "))) " " ($ (+ (/ "09"))))))
    (lambda ()
      (do ((lines lines (cdr lines))
           (total 0 (let ((match (regexp-search re (car lines))))
                      (if match (+ total (string-length (regexp-match-submatch match 3))) total))))
          ((null? lines) total)))))

(define (read-json) (json-read (open-input-string text)))

(define work
  (case (string->symbol (cadr (command-line)))
    ((literal) (count-matches '(: "timeout after " (+ (/ "09")))))
    ((words) (count-matches '(+ (/ "azAZ"))))
    ((alternatives) (count-matches '(or "refused" "denied" "missing" "expired" "broken")))
    ((addresses) (count-matches '(: (+ (/ "az")) "@" (+ (/ "az")) "." (+ (/ "az")))))
    ((look-around) (count-matches '(: (look-behind " ") (+ (/ "09")) (look-ahead " ms"))))
    ((fields) (sum-fields))
    ((replace) (lambda () (string-length (regexp-replace-all '(+ (/ "09")) text "#"))))
    ((search-rare) (count-occurrences "connection lost"))
    ((search-common) (count-occurrences "GET /"))
    ((json-read) (lambda () (vector-length (read-json))))
    ((json-write) (let ((data (read-json)))
                    (lambda ()
                      (let ((port (open-output-string)))
                        (json-write data port)
                        (string-length (get-output-string port))))))))

(let* ((start (current-jiffy)) (result (work)) (jiffies (- (current-jiffy) start)))
  (write result)
  (newline)
  (write (inexact (/ jiffies (jiffies-per-second)))))
