;; A primitive fails in the name of the procedure that the program called, so one that checks its
;; own strings needs no check here.

(define (checked-mode who mode)
  (if (and (%fixnum? mode) (<= 0 mode #o177777)) mode (%fail-type who "permission bits" mode)))

;;; Errors

(define (posix-error? value) (and (%posix-error-name value) #t))

(define (posix-error-name condition)
  (check-type 'posix-error-name posix-error? "a POSIX error" condition)
  (string->symbol (%posix-error-name condition)))

(define (posix-error-message condition)
  (check-type 'posix-error-message posix-error? "a POSIX error" condition)
  (error-object-message condition))

;;; Time

(define-record-type time
  (new-time type second nanosecond)
  time?
  (type time-type)
  (second time-second)
  (nanosecond time-nanosecond))

(define time-utc 'time-utc)
(define time-monotonic 'time-monotonic)
(define nanoseconds-per-second 1000000000)

(define (make-time type nanosecond second)
  (check-type 'make-time (lambda (type) (memq type (list time-utc time-monotonic)))
              "time-utc or time-monotonic" type)
  (check-type 'make-time %fixnum? "a small exact integer" second nanosecond)
  (unless (< -1 nanosecond nanoseconds-per-second)
    (%fail 'make-time "the nanoseconds are out of range" nanosecond))
  (new-time type second nanosecond))

(define (pair->time pair) (new-time time-utc (car pair) (cdr pair)))

(define (posix-time) (pair->time (%calendar-time)))

;; A jiffy is a nanosecond.
(define (monotonic-time)
  (let-values (((second nanosecond) (floor/ (current-jiffy) nanoseconds-per-second)))
    (new-time time-monotonic second nanosecond)))

;;; The state of the process

;; The system has no call that only reads it.
(define (umask)
  (let ((mask (%swap-umask! #o077)))
    (%swap-umask! mask)
    mask))

(define (set-umask! mask)
  (%swap-umask! (checked-mode 'set-umask! mask))
  (if #f #f))

(define (current-directory) (%real-path "."))
(define (set-current-directory! name) (%set-directory! name))

(define (pid) (%process-identity 0))
(define (user-uid) (%process-identity 1))
(define (user-gid) (%process-identity 2))
(define (user-effective-uid) (%process-identity 3))
(define (user-effective-gid) (%process-identity 4))

(define (set-environment-variable! name value)
  (check-type 'set-environment-variable! string? "a string" value)
  (%set-variable! name value))

(define (delete-environment-variable! name) (%set-variable! name #f))
