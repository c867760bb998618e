;; Finding and reading a web server's logs, in the Common Log Format or its "combined" extension.
(define-library (access-log)
  (export log-files for-each-line parse-request
          request-client request-hour request-path request-status request-bytes)
  (import (scheme base) (scheme list) (scheme regex) (srfi 13) (srfi 170) (schemeopt extras))
  (begin
    (define-record-type request
      (make-request client hour path status bytes)
      request?
      (client request-client)
      (hour request-hour)
      (path request-path)
      (status request-status)
      (bytes request-bytes))

    ;; 192.0.2.7 - ann [04/Mar/2024:09:15:02 +0000] "GET /a?b=1 HTTP/1.1" 200 512
    (define line-pattern
      (let ((digit '(/ "09")))
        (regexp `(: bos (-> client (+ (~ " "))) " " (+ (~ "["))
                    "[" (+ (~ ":")) ":" (-> hour (= 2 ,digit)) (+ (~ "]")) "] "
                    "\"" (+ (/ "AZ")) " " (-> path (+ (~ (" ?\"")))) (* (~ "\"")) "\" "
                    (-> status (= 3 ,digit)) " " (-> bytes (or (+ ,digit) "-"))))))

    ;; The request that a line records, or #f.
    (define (parse-request line)
      (let ((found (regexp-search line-pattern line)))
        (define (text name) (regexp-match-submatch found name))
        (define (number name) (or (string->number (text name)) 0))
        (and found
             (make-request (text 'client) (number 'hour) (text 'path)
                           (number 'status) (number 'bytes)))))

    ;; Rotated logs have names such as access.log.1 and access.log.2.gz.
    (define (log-name? name)
      (regexp-matches? '(: (+ any) ".log" (? "." (+ num)) (? ".gz")) name))

    ;; `path` if it is a file, or else the logs at any depth in it. No link to a folder is entered.
    (define (log-files path)
      (define (logs-in folder)
        (append-map (lambda (name)
                      (let ((path (string-append (string-trim-right folder #\/) "/" name)))
                        (cond ((file-info-directory? (file-info path #f)) (logs-in path))
                              ((log-name? name) (list path))
                              (else '()))))
                    (directory-files folder)))
      (if (file-info-directory? (file-info path #t)) (logs-in path) (list path)))

    ;; Clients send any bytes that they like, so a log need not be valid UTF-8.
    (define (read-lines port visit)
      (set-port-encoding! port 'utf-8/replace)
      (do ((line (read-line port) (read-line port))) ((eof-object? line) (close-port port))
        (visit line)))

    (define (for-each-line visit path)
      (if (string-suffix? ".gz" path)
          (let ((gzip (open-process (list "gzip" "-dc" "--" path) '(stdout))))
            (read-lines (process-stdout gzip) visit)
            (unless (zero? (process-wait gzip)) (error "cannot decompress" path)))
          (read-lines (open-file path textual-input 0) visit)))))
