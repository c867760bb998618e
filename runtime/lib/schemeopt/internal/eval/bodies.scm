;;; Bodies and top levels. A scan finds the definitions and binds their names, and leaves steps.

;; For a definition, `value` takes the context and gives a core form. For an expression, `target` is
;; #f and `value` is the expression.
(define-record-type step
  (make-step target value context)
  #f
  (target step-target)
  (value step-value)
  (context step-context))

;; Both lists have the latest first.
(define-record-type body
  (make-body steps names)
  #f
  (steps body-steps set-body-steps!)
  (names body-names set-body-names!))

(define (add-step! body step) (set-body-steps! body (cons step (body-steps body))))

(define (top-level? context) (environment? (context-scope context)))

(define (bind-once! body name binding context)
  (unless (top-level? context)
    (when (memq name (body-names body)) (fault context name "a name is defined twice in one body"))
    (set-body-names! body (cons name (body-names body))))
  (bind! (context-scope context) name binding))

(define (define! body name value context)
  (let* ((target (if (top-level? context)
                     (declare-global! (context-scope context) name)
                     (new-local name context)))
         (step (make-step target (lambda (context) (named name (value context))) context)))
    (when (local? target) (set-local-step! target step))
    (bind-once! body name target context)
    (add-step! body step)
    target))

(define (with-context forms context) (map (lambda (form) (cons form context)) forms))

;; `pending` is a list of (form . context). Gives what is left of it, which at the top level is all
;; from the point where the steps so far must run first.
(define (scan! body pending)
  (if (null? pending)
      '()
      (expand-head
       (caar pending) (cdar pending)
       (lambda (form context binding)
         (case (and (pair? form) (keyword? binding) (keyword-kind binding))
           ((splicing)
            (let ((forms (apply-keyword binding context)))
              (scan! body (append (with-context forms context) (cdr pending)))))
           ((definition)
            (cond ((and (pair? (body-steps body)) (top-level? context) (waits? binding context))
                   (cons (cons form context) (cdr pending)))
                  (else (apply-keyword binding context body)
                        (scan! body (cdr pending)))))
           (else
            (add-step! body (make-step #f form context))
            (scan! body (cdr pending))))))))

;; A transformer may call the procedures before it, and a macro that is defined again must not
;; change the code before it.
(define (waits? keyword context)
  (let ((form (context-form context)))
    (case (keyword-name keyword)
      ((define-syntax)
       (or (not (defines-rules? form context)) (own-binding (context-scope context) (cadr form))))
      ((import) #t)
      (else #f))))

;; Is it (keyword name (syntax-rules ...))?
(define (defines-rules? form context)
  (and (list? form) (= (length form) 3) (identifier? (cadr form)) (pair? (caddr form))
       (means? (caaddr form) 'syntax-rules (context-scope context))))

(define (expand-step step)
  (if (step-target step)
      ((step-value step) (step-context step))
      (expand (step-value step) (step-context step))))

;; The definitions go into the context's own rib.
(define (expand-body forms context)
  (let ((body (make-body '() '())))
    (scan! body (with-context forms context))
    (when (or (null? (body-steps body)) (step-target (car (body-steps body))))
      (fault context (context-form context) "a body must end with an expression"))
    (let loop ((steps (reverse (body-steps body))) (bindings '()) (expressions '()))
      (if (null? steps)
          `(letrec ,(reverse bindings) ,(sequence (reverse expressions)))
          (let ((local (step-target (car steps)))
                (value (expand-step (car steps))))
            (if local
                (let ((value (sequence (reverse (cons value expressions)))))
                  (loop (cdr steps) (cons (list local (local-name local) value) bindings) '()))
                (loop (cdr steps) bindings (cons value expressions))))))))

;;; The top level

;; Each step is expanded only once those before it have run. `finish` runs the last one.
(define (evaluate-top pending finish)
  (let* ((body (make-body '() '()))
         (later (scan! body pending)))
    (let loop ((steps (reverse (body-steps body))) (first? #t))
      (cond ((null? steps) (if (null? later) (%void) (evaluate-top later finish)))
            ((and (null? (cdr steps)) (null? later)) (evaluate-step (car steps) first? finish))
            (else (evaluate-step (car steps) first? run-pending)
                  (loop (cdr steps) #f))))))

;; An earlier step may have loaded the macro that makes an expression a definition after all.
(define (evaluate-step step first? finish)
  (let ((target (step-target step)) (context (step-context step)))
    (cond ((global? target) (finish `(define-global ,(global-cell target) ,(expand-step step))))
          (target (finish (call-of (compiled-setter target) context (expand-step step))))
          (first? (finish (expand-step step)))
          (else (evaluate-top (list (cons (step-value step) context)) finish)))))

;; Evaluates the forms of a file or a library in turn. Their plain definitions are declared first,
;; so that a procedure may use a later macro, and a definition hides an imported macro throughout.
(define (evaluate-all forms context)
  (for-each (lambda (form) (declare-ahead! form context)) forms)
  (let loop ((forms forms) (result (%void)))
    (if (null? forms)
        result
        (let ((form (car forms)))
          (loop (cdr forms) (evaluate-top (list (cons form (enter form context))) run-pending))))))

(define (declare-ahead! form context)
  (when (and (pair? form) (memq (car form) '(define define-syntax)) (pair? (cdr form)))
    (let ((environment (context-scope context))
          (name (if (pair? (cadr form)) (caadr form) (cadr form))))
      (cond ((or (not (symbol? name)) (own-binding environment name)) #f)
            ((means? (car form) 'define environment) (declare-global! environment name))
            ((and (means? (car form) 'define-syntax environment) (defines-rules? form context))
             (bind! environment name (make-macro name (caddr form) (enter form context) #f)))))))
