;;; Making transformers and applying them.
;;
;; A transformer is (kind . procedure). The kinds are those of (schemeopt internal syntax-objects),
;; and `rules`, whose procedure takes the form and a procedure that renames, and gives #f or a
;; list of the expansion.

;; The meaning that (define-syntax name source) gives. A keyword as the source gets a second name.
(define (keyword-from name source context)
  (expand-head source context
               (lambda (source context binding)
                 (if (and (identifier? source) (or (keyword? binding) (macro? binding)))
                     binding
                     (let ((macro (make-macro (name-of name) source context #f)))
                       ;; A procedure waits, since the body around it may define its helpers later.
                       (when (or (top-level? context) (rules? source context))
                         (transformer-of macro))
                       macro)))))

(define (rules? source context)
  (and (pair? source) (means? (car source) 'syntax-rules (context-scope context))))

(define (transformer-of macro)
  (unless (pair? (made-transformer macro))
    (let* ((source (macro-source macro))
           (context (enter source (macro-context macro)))
           (transformer #f))
      (when (made-transformer macro)
        (fault context (macro-name macro) "a macro is used by its own transformer"))
      (dynamic-wind
       (lambda () (set-made-transformer! macro 'busy))
       (lambda ()
         (set! transformer (if (rules? source context)
                               (cons 'rules (compile-rules (cdr source) context))
                               (evaluate-transformer (macro-name macro) source context))))
       (lambda () (set-made-transformer! macro transformer)))))
  (made-transformer macro))

(define (evaluate-transformer name source context)
  (let ((value (run-pending (named name (expand source (new-stage context))))))
    (cons (or (%transformer-kind value) (fault context value name " has no transformer"))
          (%transformer-procedure value))))

(define (takes-identifier? macro) (memq (car (transformer-of macro)) '(plain variable)))
(define (takes-assignment? macro) (eq? (car (transformer-of macro)) 'variable))

;; Calls `receive` with the expansion and its context. `keyword` is the macro's name in this use.
(define (apply-macro macro keyword form context receive)
  (let* ((transformer (transformer-of macro))
         (home (context-scope (macro-context macro)))
         (use (make-use '()))
         (size (if (%circular-list? form) most-work (count-items form)))
         (context (advanced context form (+ size 250) #t)))
    (define (introduce identifier) (rename identifier home use))
    (receive
     (if (eq? (car transformer) 'rules)
         (let* ((outer (%swap-syntax-hooks! (make-hooks home use context values)))
                (result ((cdr transformer) form introduce)))
           (%swap-syntax-hooks! outer)
           (cond (result (car result))
                 ((eq? home (system-environment)) (fault context form "malformed " keyword))
                 (else (fault context form "no rule of the macro " keyword " matches this use"))))
         (apply-procedure transformer keyword form home use context))
     context)))

;; `restore` gives the identifier that one of the transformer's stands for.
(define (make-hooks home use context restore)
  (%make-syntax-hooks
   #t
   (lambda (name token)
     (cond ((not token) (temporary name home))
           ((template-token token)
            => (lambda (written)
                 ;; A helper's template means what it does in the helper's own library.
                 (let ((scope (cdr written)))
                   (rename (car written) (if (eq? scope (environment-of home)) home scope) use))))
           (else (rename name home use))))
   (lambda (model name) (identifier-like (restore model) name))
   (lambda (left right) (eq? (restore left) (restore right)))
   (lambda (left right) (same-binding? (restore left) (restore right) (context-scope context)))
   (lambda (culprit) (%enter-place! (place-of (enter culprit context) 'error '||)))))

;; The identifier that `name` would be, if it had come the same way as `model`.
(define (identifier-like model name)
  (let ((alias (alias-of model)))
    (if alias
        (rename (identifier-like (alias-original alias) name) (alias-scope alias) (alias-use alias))
        name)))

;; The kinds that take symbols get them for the first identifier of each spelling. Any other symbol
;; that they give seems to be written where the keyword is.
(define (apply-procedure transformer keyword form home use context)
  (define symbols? (memq (car transformer) '(renaming unhygienic)))
  (define spelled '())
  (define (as-symbol identifier)
    (let ((name (name-of identifier)))
      (unless (assq name spelled) (set! spelled (cons (cons name identifier) spelled)))
      (if (eq? (cdr (assq name spelled)) identifier) name identifier)))
  (define (restore identifier)
    (cond ((not (and symbols? (symbol? identifier))) identifier)
          ((assq identifier spelled) => cdr)
          (else (identifier-like keyword identifier))))
  (define (compare left right)
    (and (identifier? left) (identifier? right)
         (same-binding? (restore left) (restore right) (context-scope context))))
  (define hooks (make-hooks home use context restore))
  (define (swap!) (set! hooks (%swap-syntax-hooks! hooks)))
  (let* ((given (if symbols? (map-identifiers as-symbol form) form))
         (arguments (case (car transformer)
                      ((renaming) (list given (lambda (name) (rename name home use)) compare))
                      ((unhygienic) (expect-list (cdr given) 0 context))
                      (else (list given))))
         (call (apply call-of (cdr transformer) context (map constant arguments)))
         (result (dynamic-wind swap! (lambda () (run-pending call)) swap!)))
    (if symbols? (map-identifiers restore result) result)))

;;; syntax-rules

(define (compile-rules operands context)
  (let* ((ellipsis (and (identifier? (car (expect-list operands 1 context))) (car operands)))
         (operands (if ellipsis (expect-list (cdr operands) 1 context) operands))
         (literals (map (lambda (literal) (expect-identifier literal context))
                        (expect-list (car operands) 0 context)))
         (rules (map (lambda (written) (compile-rule written (make-rule context ellipsis literals)))
                     (cdr operands))))
    (lambda (form introduce)
      (let ((literals (list->vector (map introduce literals))))
        (let try ((rules rules))
          (and (pair? rules) (or ((car rules) form literals introduce) (try (cdr rules)))))))))

(define (compile-rule written rule)
  (unless (and (list? written) (= (length written) 2) (pair? (car written)))
    (malformed (rule-context rule)))
  (let* ((introduced '())
         (pattern (compile-pattern (cdar written) rule))
         (template (compile-template
                    (cadr written) rule
                    (lambda (name) (assq name (rule-variables rule)))
                    (lambda (name)
                      (unless (assq name introduced)
                        (set! introduced (cons (cons name (new-slot! rule)) introduced)))
                      (cdr (assq name introduced))))))
    (lambda (form literals introduce)
      (let ((slots (%match-syntax (cdr form) pattern (rule-slot-count rule) literals)))
        (and slots
             (begin
               (for-each (lambda (entry) (vector-set! slots (cdr entry) (introduce (car entry))))
                         introduced)
               (list (%fill-template template slots))))))))
