;;; `eval` and `load` for interpreted code, which use the compiler's expander as that code did.

(define-record-type environment
  (make-environment private:number)
  environment?
  (private:number environment-number))

;; Is `datum` the same, but for identity, once it has been written and read back?
(define (readable? datum seen)
  (cond ((or (pair? datum) (vector? datum))
         (or (hash-table-exists? seen datum)
             (begin
               (hash-table-set! seen datum #t)
               (if (pair? datum)
                   (and (readable? (car datum) seen) (readable? (cdr datum) seen))
                   (readable? (vector->list datum) seen)))))
        (else (or (null? datum) (symbol? datum) (number? datum) (string? datum) (char? datum)
                  (boolean? datum) (bytevector? datum)))))

;; A form goes to the compiler as text. So a procedure or a record in it, with any quotation around
;; it, is replaced by the name of a variable, which `name-of` makes.
(define (with-objects-named form name-of)
  (let walk ((form form))
    (cond ((readable? form (make-hash-table eq?)) form)
          ((not (list? form)) (name-of form))
          ((and (eq? (car form) 'quote) (= (length form) 2)) (name-of (cadr form)))
          (else (map walk form)))))

;; Each request gives its answer in a list, or else the message of an error.
(define (serve-evaluation running-as-program? request)
  (define (ask . arguments)
    (when running-as-program? (%own-process! #f))
    (let ((answer (apply request arguments)))
      (when running-as-program? (%own-process! #t))
      (if (string? answer) (error answer) (car answer))))

  (define interaction (make-environment 0))

  (define (number-of who environment)
    (unless (environment? environment) (%fail-type who "an environment" environment))
    (environment-number environment))

  (define (eval form environment)
    (define (name-of object)
      (let ((name (%gensym "object")))
        (provide! name object)
        (ask "name" (number-of 'eval environment) name)
        name))
    (evaluate (ask "eval" (number-of 'eval environment)
                   (written (with-objects-named form name-of)))))

  (define (load file environment)
    (unless (string? file) (%fail-type 'load "a string" file))
    ;; This raises the `file-error?` for a missing file.
    (close-port (open-input-file file))
    (let ((next (ask "load" (number-of 'load environment) file)))
      (let loop ((index 0))
        (let ((unit (ask "next" next index)))
          (when unit
            (evaluate unit)
            (loop (+ index 1)))))))

  (define (with-default-environment procedure)
    (case-lambda
      ((subject) (procedure subject interaction))
      ((subject environment) (procedure subject environment))))

  (define (environment . import-sets)
    (make-environment (ask "environment" (written import-sets))))

  (define (report-environment who import-set)
    (lambda (version)
      (unless (eqv? version 5) (%fail-type who "the version 5" version))
      (environment import-set)))

  (provide! 'eval (with-default-environment eval))
  (provide! 'load (with-default-environment load))
  (provide! 'environment environment)
  (provide! 'interaction-environment (lambda () interaction))
  (provide! 'scheme-report-environment
            (report-environment 'scheme-report-environment '(scheme r5rs)))
  (provide! 'null-environment (report-environment 'null-environment '(schemeopt syntax))))
