;;; From expressions to core forms. A local's key is its binding, and a global's is its cell.

(define (constant value) (list 'constant value))
(define nothing (constant (%void)))

(define (sequence forms)
  (cond ((null? forms) nothing)
        ((null? (cdr forms)) (car forms))
        (else (cons 'sequence forms))))

(define (call-of procedure context . operands)
  `(call ,(context-position context) ,(constant procedure) ,@operands))

(define (run form) (%evaluate form (lambda (cell) cell)))

;; The form is not in tail position, so a backtrace has a line for its call.
(define (run-pending form) (run `(let (value) (,form) (local value #f))))

;; Gives a name to an anonymous lambda.
(define (named name form)
  (when (and (eq? (car form) 'lambda) (eq? (cadr form) '||)) (set-car! (cdr form) (name-of name)))
  form)

;; Applies macros until the form is no use of one. Then calls `receive` with the form, its context,
;; and the binding of the identifier that it starts with, if any.
(define (expand-head form context receive)
  (let* ((context (if (pair? form) (enter form context) context))
         (head (if (pair? form) (car form) form))
         (binding (and (identifier? head) (lookup head (context-scope context)))))
    (if (and (macro? binding) (or (pair? form) (takes-identifier? binding)))
        (apply-macro binding head form context
                     (lambda (form context) (expand-head form context receive)))
        (receive form context binding))))

(define (expand form context) (expand-head form context expand-headed))

(define (expand-all forms context)
  (if (null? forms)
      '()
      (let ((first (expand (car forms) context)))
        (cons first (expand-all (cdr forms) context)))))

(define (expand-headed form context binding)
  (cond ((identifier? form) (reference form context))
        ((null? form) (fault context form "the empty list is not an expression"))
        ((not (pair? form)) (constant (datum-of form context)))
        ((keyword? binding)
         (case (keyword-kind binding)
           ((expression) (apply-keyword binding context))
           ((splicing) (sequence (expand-all (apply-keyword binding context) context)))
           ((definition) (fault context form (car form) " stands where an expression is needed"))
           (else (fault context form (car form) " has no meaning here"))))
        ((list? form) `(call ,(context-position context) ,@(expand-all form context)))
        (else (fault context form "a call must be a proper list"))))

(define (apply-keyword keyword context . leading)
  (let ((operands (expect-list (cdr (context-form context)) (keyword-fewest keyword) context))
        (most (keyword-most keyword)))
    (when (and most (> (length operands) most)) (malformed context))
    (apply (keyword-handler keyword) (append leading (cons context operands)))))

;;; Variables

(define (reference name context)
  (define (global cell) (list 'global cell (context-position context)))
  (resolve name (context-scope context)
           (lambda (binding key scope)
             (cond ((local? binding)
                    (if (in-stage? binding context)
                        (list 'local binding (context-position context))
                        (global (early-cell binding context))))
                   ((global? binding)
                    (global (if (eq? (global-state binding) 'fixed)
                                (shadow-cell scope key binding)
                                (global-cell binding))))
                   ((compiled? binding) (call-of (compiled-getter binding) context))
                   ((matched? binding)
                    (fault context name "only a template can use a pattern variable"))
                   (binding (fault context name "syntax has no value"))
                   (else (global (cell-for scope key)))))))

;; Only the interaction environment lets an import be assigned. That makes a variable of its own.
(define (assignment name value context)
  (define (global cell) (list 'set-global cell value (context-position context)))
  (resolve name (context-scope context)
           (lambda (binding key scope)
             (cond ((local? binding)
                    (if (in-stage? binding context)
                        (list 'set-local binding value)
                        (global (early-cell binding context))))
                   ((not binding) (global (cell-for scope key)))
                   ((not (or (global? binding) (compiled? binding)))
                    (fault context name "syntax cannot be assigned"))
                   ((and (global? binding) (eq? (global-state binding) 'fixed))
                    (unless (eq? (environment-kind scope) 'interaction) (imported name context))
                    (shadow-cell scope key binding)
                    (global (global-cell (declare-global! scope key))))
                   ((not (own-binding scope key)) (imported name context))
                   ((compiled? binding) (call-of (compiled-setter binding) context value))
                   (else (set-global-state! binding 'assigned)
                         (global (global-cell binding)))))))

(define (imported name context) (fault context name "an imported name cannot be assigned"))

(define (new-local name context) (make-local (name-of name) (context-stage context) #f #f #f))

;; Binds the names in the context's own rib.
(define (bind-locals! names context)
  (map (lambda (name)
         (let ((local (new-local name context)))
           (bind! (context-scope context) name local)
           local))
       (expect-distinct names context)))

(define (in-stage? local context) (eq? (local-stage local) (context-stage context)))

(define (new-stage context) (moved context (context-scope context) (list 'stage)))

;; A transformer may use a definition of the body around it, which then runs for that purpose too.
(define (early-cell local context)
  (unless (local-early local)
    (let ((step (or (local-step local)
                    (fault context (local-name local) "a transformer cannot use the variable")))
          (cell (%make-cell (local-name local))))
      (set-local-early! local cell)
      (run `(define-global ,cell ,((step-value step) (new-stage (step-context step)))))))
  (local-early local))

;;; Procedures

(define (expand-clause formals body context)
  (clause-around formals context (lambda (inside) (expand-body body inside))))

(define (clause-around formals context make-body)
  (let ((inside (inner-context context)))
    (when (%circular-list? formals) (malformed context))
    (let split ((rest formals) (required '()))
      (if (pair? rest)
          (split (cdr rest) (cons (car rest) required))
          (let* ((names (reverse required))
                 (locals (bind-locals! (if (null? rest) names (cons rest names)) inside))
                 (body (make-body inside)))
            (if (null? rest) (list locals #f body) (list (cdr locals) (car locals) body)))))))

(define (procedure-of inner? context . clauses)
  `(lambda || ,inner? ,(context-position context) ,@clauses))
