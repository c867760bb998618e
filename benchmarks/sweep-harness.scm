;; Comes before each family of the sweep. (sweep (name expression) ...) times each expression, which
;; should do work in proportion to `n` on the inputs below.
;;
;; Standard input gives the nanoseconds to spend on each timing, and then the settings: a list of
;; (size ballast), where the ballast is a number of pairs that stay alive meanwhile.

(define (tabulate count make)
  (do ((i (- count 1) (- i 1)) (all '() (cons (make i) all))) ((< i 0) all)))
(define (repeat count visit) (do ((i 0 (+ i 1)) (last #f (keep! (visit i)))) ((= i count) last)))
(define (scatter i) (modulo (* (+ i 1) 2654435761) 1000003))

;; Words of five letters, the first a capital.
(define (make-text size capital small)
  (list->string
   (tabulate size (lambda (i)
                    (cond ((= (modulo i 60) 59) #\newline)
                          ((= (modulo i 6) 5) #\space)
                          (else (integer->char (+ (if (= (modulo i 6) 0) capital small)
                                                  (modulo (scatter i) 24)))))))))

(define n 0)
(define numbers '())
(define shuffled '())
(define pairs '())
(define words '())
(define items (vector))
(define bytes (make-bytevector 0))
(define ascii "")
(define cyrillic "")
(define ballast '())
(define kept #f)

;; A result that is stored here must really be made.
(define (keep! value) (set! kept value) value)

(define (prepare! size ballast-size)
  (set! n size)
  (set! numbers (tabulate n values))
  (set! shuffled (tabulate n scatter))
  (set! pairs (map cons numbers shuffled))
  (set! words (map (lambda (i) (string-append "w" (number->string i))) shuffled))
  (set! items (list->vector shuffled))
  (set! bytes (make-bytevector n 65))
  (set! ascii (make-text n 65 97))
  (set! cyrillic (make-text n 1040 1072))
  (set! ballast (tabulate ballast-size values)))

;; Calls in ever larger batches, so that reading the clock costs little.
(define (nanoseconds-per-call thunk budget)
  (let ((start (%processor-nanoseconds)))
    (let more ((batch 1) (calls 0))
      (let ((spent (- (%processor-nanoseconds) start)))
        (if (and (> calls 0) (>= spent budget))
            (/ spent calls)
            (begin
              (repeat batch (lambda (i) (thunk)))
              (more (+ batch (quotient calls 4)) (+ calls batch))))))))

;; The first timing may pay for the heap's growth, or for what the case before left behind.
(define (least-of-two thunk budget)
  (let ((first (nanoseconds-per-call thunk (quotient budget 2))))
    (if (> first 5e8) first (min first (nanoseconds-per-call thunk (quotient budget 2))))))

;; `each` is (name . thunk). A case that takes over half a second at one size might take a minute
;; at the next, so it loses its thunk.
(define (run-case! each budget)
  (let ((nanoseconds (and (cdr each) (least-of-two (cdr each) budget))))
    (when (and nanoseconds (> nanoseconds 5e8)) (set-cdr! each #f))
    (display (car each))
    (display "\t")
    (display (if nanoseconds (inexact (/ nanoseconds n)) "inf"))
    (newline)))

(define (run-cases cases)
  (let* ((budget (read)) (settings (read)))
    (for-each (lambda (setting)
                (prepare! (car setting) (cadr setting))
                (for-each (lambda (each) (run-case! each budget)) cases))
              settings)
    (when (eq? kept ballast) (write kept))))

(define-syntax sweep
  (syntax-rules ()
    ((_ (name expression) ...) (run-cases (list (cons name (lambda () expression)) ...)))))

