;; The tests of logstats. Run them with `schemeopt run tests.scm`.
(import (scheme base) (scheme file) (scheme process-context) (srfi 64) (srfi 170)
        (schemeopt extras) (access-log) (summary))

(define (line client path status bytes)
  (format "~a - - [04/Mar/2024:09:15:02 +0000] \"GET ~a HTTP/1.1\" ~a ~a" client path status bytes))

(define (fields request)
  (map (lambda (field) (field request))
       (list request-client request-hour request-path request-status request-bytes)))

(test-begin "logstats")
(define runner (test-runner-get))

(test-group "parsing"
  (test-equal "a query is no part of the path"
    '("::1" 9 "/café" 200 512)
    (fields (parse-request (line "::1" "/café?page=2" 200 512))))
  (test-eqv "a dash means no bytes" 0 (request-bytes (parse-request (line "a" "/" 304 "-"))))
  (test-assert "the combined format"
    (parse-request (string-append (line "a" "/" 200 1) " \"-\" \"curl/8.5\"")))
  (test-eq "a line that was cut short" #f (parse-request (string-head (line "a" "/" 200 1) 50))))

(test-group "summing"
  (define summary (make-summary))
  (define (part name) (cdr (assq name (summary->json summary 2))))
  (for-each (lambda (text) (add-line! summary text))
            (list (line "a" "/z" 200 10) (line "b" "/y" 404 "-") "" "noise"
                  (line "b" "/z" 200 5) (line "b" "/x" 200 1)))
  (test-equal "totals" '(4 16 1) (map part '(requests bytes unreadable)))
  (test-equal "the commonest first, and then by name"
    #(((key . "/z") (count . 2)) ((key . "/x") (count . 1)))
    (part 'paths))
  (test-equal "no requests"
    "0 requests, 0 bytes, 0 unreadable lines\n"
    (with-output-to-string (lambda () (print-summary (make-summary) 2)))))

(test-group-with-cleanup "files"
  (define folder (call-with-temporary-filename (lambda (name) (create-directory name) name)))
  (define (path name) (string-append folder "/" name))
  (define (save name bytes)
    (call-with-port (open-binary-output-file (path name))
      (lambda (port) (write-bytevector bytes port))))
  (define (lines name)
    (let ((seen '()))
      (for-each-line (lambda (line) (set! seen (cons line seen))) (path name))
      (reverse seen)))

  (save "a.log" #u8(97 255 13 10 98))
  (save "b.log.1" (string->utf8 "packed\n"))
  (save "notes.txt" #u8())
  (run-process (list "gzip" (path "b.log.1")))
  (test-equal "only logs are found" (map path '("a.log" "b.log.1.gz")) (log-files folder))
  (test-equal "bad bytes and CRLF" '("a\xfffd;" "b") (lines "a.log"))
  (test-equal "a compressed log" '("packed") (lines "b.log.1.gz"))
  (test-error "a missing folder" file-error? (log-files (path "missing")))

  (begin
    (for-each (lambda (name) (delete-file (path name))) (directory-files folder))
    (delete-directory folder)))

(test-end "logstats")
(exit (zero? (test-runner-fail-count runner)))
