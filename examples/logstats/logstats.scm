;; Summarizes a web server's access logs.
(import (scheme base) (scheme list) (scheme process-context) (srfi 13) (srfi 180)
        (schemeopt extras) (schemeopt match) (access-log) (summary))

(define usage "usage: logstats [--json] [--top N] FILE-OR-FOLDER...")

(define (give-up status message)
  (fprintf (current-error-port) "~a~%" message)
  (exit status))

(define (report paths json? limit)
  (let ((summary (make-summary)))
    (guard (problem ((error-object? problem) (give-up 1 (condition/report-string problem))))
      (for-each (lambda (file) (for-each-line (lambda (line) (add-line! summary line)) file))
                (append-map log-files paths)))
    (cond (json? (json-write (summary->json summary limit))
                 (newline))
          (else (print-summary summary limit)))))

(define (option? argument) (string-prefix? "-" argument))

(let parse ((arguments (cdr (command-line))) (paths '()) (json? #f) (limit 10))
  (match arguments
    (("--help" . _) (print usage))
    (("--json" . rest) (parse rest paths #t limit))
    (("--top" (= string->number (? exact-nonnegative-integer? limit)) . rest)
     (parse rest paths json? limit))
    (((? option?) . _) (give-up 2 usage))
    ((path . rest) (parse rest (cons path paths) json? limit))
    (() (if (null? paths) (give-up 2 usage) (report (reverse paths) json? limit)))))
