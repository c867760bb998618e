;; Working with Python's objects, in a module. Each operation is a callback to one of the services
;; in schemeopt/embed/services.py.
(define-library (schemeopt python)
  (export python-object? python-none? python-attribute python-item
          python-call python-call/keywords python-method
          python-fold python-for-each python->list)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments))
  (begin
    (define-syntax serve
      (syntax-rules ()
        ((_ who service argument ...) (%call-python who 'service (list argument ...)))))

    (define (python-object? value)
      (or (%foreign? value)
          (and (procedure? value) (%in-module?) (serve 'python-object? is-foreign value))))

    (define (python-none? value) (eq? value (%void)))

    (define (name? value) (or (string? value) (symbol? value)))

    (define (check-name who name) (check-type who name? "a string or a symbol" name))

    ;; Python answers with a vector of what it found, if anything, so the default stays as it is.
    (define (found-or found default)
      (if (= (vector-length found) 0) default (vector-ref found 0)))

    (define python-attribute
      (case-lambda
        ((object name)
         (check-name 'python-attribute name)
         (serve 'python-attribute attribute object name))
        ((object name default)
         (check-name 'python-attribute name)
         (found-or (serve 'python-attribute find-attribute object name) default))))

    (define python-item
      (case-lambda
        ((object key) (serve 'python-item item object key))
        ((object key default) (found-or (serve 'python-item find-item object key) default))))

    (define (python-call callable . arguments)
      (serve 'python-call call callable arguments '() '()))

    (define (python-call/keywords callable keywords . arguments)
      (check-list 'python-call/keywords keywords)
      (for-each (lambda (entry)
                  (check-type 'python-call/keywords pair? "a pair" entry)
                  (check-name 'python-call/keywords (car entry)))
                keywords)
      (serve 'python-call/keywords call callable arguments (map car keywords) (map cdr keywords)))

    (define (python-method object name . arguments)
      (check-name 'python-method name)
      (serve 'python-method method object name arguments))

    (define (fold-items who combine initial iterable)
      (check-procedures who combine)
      (let ((step (serve who stepper iterable)))
        (let loop ((result initial))
          (let ((found (step)))
            (if (= (vector-length found) 0)
                result
                (loop (combine (vector-ref found 0) result)))))))

    (define (python-fold combine initial iterable)
      (fold-items 'python-fold combine initial iterable))

    (define (python-for-each visit iterable)
      (check-procedures 'python-for-each visit)
      (fold-items 'python-for-each (lambda (item nothing) (visit item) nothing) (%void) iterable))

    (define (python->list iterable) (reverse (fold-items 'python->list cons '() iterable)))))
