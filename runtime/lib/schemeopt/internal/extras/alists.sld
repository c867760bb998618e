;; The procedures on association lists of MIT Scheme, Guile, Chez Scheme and Chicken.
(define-library (schemeopt internal extras alists)
  (export acons assp alist-ref assq-ref assv-ref assoc-ref assq-set! assv-set! assoc-set!
          del-assq del-assv del-assoc assq-remove! assv-remove! assoc-remove!)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments))
  (begin
    (define (acons key value entries) (cons (cons key value) entries))

    (define (first-key who entries)
      (check-type who pair? "a pair" (car entries))
      (caar entries))

    (define (first-entry who wanted? entries)
      (let walk ((rest entries))
        (and (more? who rest) (if (wanted? (first-key who rest)) (car rest) (walk (cdr rest))))))

    (define (assp wanted? entries)
      (check-procedures 'assp wanted?)
      (first-entry 'assp wanted? entries))

    (define (entry-for who same? key entries)
      (first-entry who (lambda (other) (same? key other)) entries))

    (define (value-for who same? key entries default)
      (let ((entry (entry-for who same? key entries)))
        (if entry (cdr entry) default)))

    (define-optional (alist-ref key entries) ((same? eqv?) (default #f))
      (check-procedures 'alist-ref same?)
      (value-for 'alist-ref same? key entries default))

    (define (without who same? key entries only-first?)
      (check-finite who entries)
      (let walk ((rest entries))
        (cond ((not (more? who rest)) '())
              ((not (same? key (first-key who rest))) (cons (car rest) (walk (cdr rest))))
              (only-first? (cdr rest))
              (else (walk (cdr rest))))))

    (define-syntax define-by-key
      (syntax-rules ()
        ((_ same? ref store! delete remove!)
         (begin
           (define (ref entries key) (value-for 'ref same? key entries #f))
           (define (store! entries key value)
             (let ((entry (entry-for 'store! same? key entries)))
               (when entry (set-cdr! entry value))
               (if entry entries (acons key value entries))))
           (define (delete key entries) (without 'delete same? key entries #f))
           (define (remove! entries key) (without 'remove! same? key entries #t))))))

    (define-by-key eq? assq-ref assq-set! del-assq assq-remove!)
    (define-by-key eqv? assv-ref assv-set! del-assv assv-remove!)
    (define-by-key equal? assoc-ref assoc-set! del-assoc assoc-remove!)))
