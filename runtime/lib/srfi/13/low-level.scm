;; What SRFI 13 offers to those who write string procedures of their own.

;; The client may be given as its name or as the procedure itself.
(define (name-of client fallback)
  (if (symbol? client) client fallback))

(define (check-substring-spec client s start end)
  (check-span (name-of client 'check-substring-spec) s start end))

(define (substring-spec-ok? s start end)
  (and (string? s) (%fixnum? start) (%fixnum? end) (<= 0 start end (string-length s))))

(define (parse-bounds who s arguments)
  (check-list who arguments)
  (let* ((after-start (if (null? arguments) '() (cdr arguments)))
         (start (if (null? arguments) 0 (car arguments)))
         (end (if (null? after-start) (checked-length who s) (car after-start))))
    (check-span who s start end)
    (values (if (null? after-start) '() (cdr after-start)) start end)))

(define (string-parse-start+end client s arguments)
  (parse-bounds (name-of client 'string-parse-start+end) s arguments))

(define (string-parse-final-start+end client s arguments)
  (let*-values (((who) (name-of client 'string-parse-final-start+end))
                ((rest start end) (parse-bounds who s arguments)))
    (if (null? rest) (values start end) (%fail who "too many arguments" rest))))

(define-syntax let-string-start+end
  (syntax-rules ()
    ((_ (start end) client s arguments body ...)
     (let-values (((start end) (string-parse-final-start+end client s arguments))) body ...))
    ((_ (start end rest) client s arguments body ...)
     (let-values (((rest start end) (string-parse-start+end client s arguments))) body ...))))

(define-on-spans (make-kmp-restart-vector pattern) ((same? char=?) (pattern start end))
  (check-procedures 'make-kmp-restart-vector same?)
  (restart-vector pattern same? start end))

(define (check-search-state who pattern restarts matched same? start)
  (check-type who vector? "a vector" restarts)
  (check-procedures who same?)
  (check-count who start)
  (length-covering who pattern (+ start (vector-length restarts)))
  (check-count who matched)
  (unless (< matched (vector-length restarts)) (%fail who "index out of range" restarts matched)))

(define (kmp-step pattern restarts c matched same? start)
  (check-search-state 'kmp-step pattern restarts matched same? start)
  (restart-step pattern restarts (checked-char 'kmp-step c) matched same? start))

(define-on-spans (string-kmp-partial-search pattern restarts s matched)
  ((same? char=?) (from 0) (s start end))
  (check-search-state 'string-kmp-partial-search pattern restarts matched same? from)
  (let scan ((at start) (matched matched))
    (cond ((= matched (vector-length restarts)) (- at))
          ((= at end) matched)
          (else (scan (+ at 1)
                      (restart-step pattern restarts (string-ref s at) matched same? from))))))
