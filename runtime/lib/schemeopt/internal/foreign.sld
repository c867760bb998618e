;; Calls of C that may call back. runtime/foreign/calls.c says how they run.
(define-library (schemeopt internal foreign)
  (import (schemeopt primitives) (schemeopt syntax))
  (export $%foreign-call-serving)
  (begin
    (define ($%foreign-call-serving function held)
      (let* ((call (%foreign-start function held))
             (request (%foreign-request call held)))
        (if request (serve call held request) (%foreign-finish call held))))

    ;; Whatever leaves a callback, C gets to finish first. A `guard` whose clauses do not apply
    ;; comes back in to raise again, so only returning to C is an error afterwards.
    (define (serve call held request)
      (define over? #f)
      (dynamic-wind
       (lambda () #f)
       (lambda ()
         (let loop ((request request))
           (when request
             (let ((result (apply (car request) (cdr request))))
               (when over? (error "a callback returned to a C function that has already returned"))
               (%foreign-answer! call held result)
               (loop (%foreign-request call held)))))
         (set! over? #t)
         (%foreign-finish call held))
       (lambda ()
         (unless over?
           (set! over? #t)
           (%foreign-abandon! call held)))))))
