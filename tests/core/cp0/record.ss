;; Records what Chez Scheme's cp0 makes of each expression, for test_cp0_chez.py:
;;
;;     chezscheme --script tests/core/cp0/record.ss tests/core/cp0/chez.txt
;;
;; Rewrites the file. After each line that starts with "(" it puts a line that starts with "=>".

(define (portable expression)
  (define names (make-eq-hashtable))
  (define (rename variable)
    (unless (hashtable-contains? names variable)
      (hashtable-set! names variable (string->symbol (format "v~a" (hashtable-size names)))))
    (hashtable-ref names variable #f))
  (let walk ([form expression])
    (cond [(gensym? form) (rename form)]
          [(not (pair? form)) form]
          [(eq? (car form) 'quote) form]
          [(eq? (car form) '$primitive) (car (last-pair form))]
          [else (let ([head (walk (car form))]) (cons head (walk (cdr form))))])))

(define (answer line)
  (parameterize ([optimize-level 2])
    (portable (expand/optimize (read (open-input-string line)) (environment '(chezscheme))))))

(define (starts-with? line char)
  (and (> (string-length line) 0) (char=? (string-ref line 0) char)))

(define (read-lines port)
  (let ([line (get-line port)])
    (if (eof-object? line) '() (cons line (read-lines port)))))

(let* ([path (car (command-line-arguments))]
       [lines (call-with-input-file path read-lines)])
  (with-output-to-file path
    (lambda ()
      (for-each (lambda (line)
                  (unless (starts-with? line #\=) (printf "~a\n" line))
                  (when (starts-with? line #\() (printf "=> ~s\n" (answer line))))
                lines))
    'replace))
