;;; The special forms that are not macros. derived.scm has the others.

(define (expand-lambda context formals . body)
  (procedure-of #f context (expand-clause formals body context)))

(define (expand-inner-lambda context formals . body)
  (procedure-of #t context (expand-clause formals body context)))

(define (expand-case-lambda context . clauses)
  (apply procedure-of #f context
         (map (lambda (clause)
                (expand-clause (car (expect-list clause 2 context)) (cdr clause) context))
              clauses)))

(define (expand-if context . operands)
  `(if ,@(expand-all operands context) ,@(if (null? (cddr operands)) (list nothing) '())))

(define (expand-or context . operands)
  (let join ((tests (expand-all operands context)))
    (cond ((null? tests) (constant #f))
          ((null? (cdr tests)) (car tests))
          (else (list 'or (car tests) (join (cdr tests)))))))

(define (expand-set! context name value)
  (let ((binding (lookup (expect-identifier name context) (context-scope context))))
    (if (and (macro? binding) (takes-assignment? binding))
        (apply-macro binding name (context-form context) context expand)
        (assignment name (expand value context) context))))

(define (expand-values bindings context)
  (map (lambda (binding) (named (car binding) (expand (cadr binding) context))) bindings))

(define (expand-let context bindings . body)
  (if (identifier? bindings)
      (expand-named-let context bindings (car (expect-list body 2 context)) (cdr body))
      (let* ((operands (expand-values (expect-bindings bindings context) context))
             (inside (inner-context context))
             (locals (bind-locals! (map car bindings) inside)))
        `(let ,locals ,operands ,(expand-body body inside)))))

(define (expand-named-let context name bindings body)
  (let* ((operands (expand-values (expect-bindings bindings context) context))
         (inside (inner-context context))
         (loop (car (bind-locals! (list name) inside)))
         (procedure (apply expand-inner-lambda inside (map car bindings) body)))
    `(letrec ((,loop ,(name-of name) ,(named name procedure)))
       (call ,(context-position context) (local ,loop #f) ,@operands))))

(define (expand-let* context bindings . body)
  (let ((inside (inner-context context)))
    (let nest ((bindings (expect-bindings bindings context)))
      (if (null? bindings)
          (expand-body body (inner-context inside))
          (let* ((operands (expand-values (list (car bindings)) inside))
                 (locals (bind-locals! (list (caar bindings)) inside)))
            `(let ,locals ,operands ,(nest (cdr bindings))))))))

;; Unless it is `ordered?`, no variable is assigned until all the values are known. That shows
;; only if one of them returns twice.
(define (expand-letrec ordered?)
  (lambda (context bindings . body)
    (define (binding local value) (list local (local-name local) value))
    (let* ((inside (inner-context context))
           (locals (bind-locals! (map car (expect-bindings bindings context)) inside))
           (operands (expand-values bindings inside))
           (all (new-local 'values context)))
      `(letrec ,(if (or ordered?
                        (not (memq #f (map (lambda (value) (eq? (car value) 'lambda)) operands))))
                    (map binding locals operands)
                    (cons (binding all (apply call-of vector context operands))
                          (let take ((locals locals) (index 0))
                            (if (null? locals)
                                '()
                                (cons (binding (car locals)
                                               (call-of vector-ref context `(local ,all #f)
                                                        (constant index)))
                                      (take (cdr locals) (+ index 1)))))))
         ,(expand-body body inside)))))

;; (define ((name a) b) body ...) has two layers of formals. A circular form has more than this.
(define most-curried 1000)

(define (expand-curried layers forms context)
  (if (null? (cdr layers))
      (apply expand-lambda context (car layers) forms)
      (procedure-of #f context
                    (clause-around (car layers) context
                                   (lambda (inside) (expand-curried (cdr layers) forms inside))))))

(define (scan-define body context target . forms)
  (cond ((pair? target)
         (let peel ((target target) (layers '()) (depth 0))
           (cond ((> depth most-curried) (malformed context))
                 ((pair? target) (peel (car target) (cons (cdr target) layers) (+ depth 1)))
                 (else (define! body (expect-identifier target context)
                                (lambda (context) (expand-curried layers forms context))
                                context)))))
        ((and (identifier? target) (null? (cdr forms)))
         (define! body target (lambda (context) (expand (car forms) context)) context))
        (else (malformed context))))

(define (scan-define-syntax body context name source)
  (bind-once! body (expect-identifier name context) (keyword-from name source context) context))

(define (expand-with-macros recursive?)
  (lambda (context bindings . body)
    (let ((inside (inner-context context)))
      (for-each (lambda (name binding)
                  (bind! (context-scope inside) name
                         (keyword-from name (cadr binding) (if recursive? inside context))))
                (expect-distinct (map car (expect-bindings bindings context)) context)
                bindings)
      (expand-body body (inner-context inside)))))

(define (report-syntax-error context . operands)
  (unless (string? (car operands)) (malformed context))
  (%enter-place! (place-of context 'error '||))
  (%error (car operands) (strip (cdr operands))))

(define (keyword-table)
  (define-syntax keywords
    (syntax-rules ()
      ((_ (kind (name fewest most handler) ...) ...)
       (append (list (make-keyword 'name 'kind fewest most handler) ...) ...))))
  (append
   (map (lambda (name) (make-keyword name #f 0 #f #f))
        '(else => _ ... unquote unquote-splicing unsyntax unsyntax-splicing syntax-rules))
   (keywords
    (expression
     (quote 1 1 (lambda (context datum) (constant (datum-of datum context))))
     (quasiquote 1 1 expand-quasiquote)
     (lambda 2 #f expand-lambda)
     (%inner-lambda 2 #f expand-inner-lambda)
     (case-lambda 0 #f expand-case-lambda)
     (if 2 3 expand-if)
     (or 0 #f expand-or)
     (set! 2 2 expand-set!)
     (let 2 #f expand-let)
     (let* 2 #f expand-let*)
     (letrec 2 #f (expand-letrec #f))
     (letrec* 2 #f (expand-letrec #t))
     (let-syntax 2 #f (expand-with-macros #f))
     (letrec-syntax 2 #f (expand-with-macros #t))
     (syntax-case 2 #f expand-syntax-case)
     (syntax 1 1 (expand-template #f))
     (quasisyntax 1 1 (expand-template #t))
     (%record-field 2 4 expand-record-field)
     (%features 0 0 (lambda (context) (constant (%features)))))
    (splicing
     (begin 0 #f (lambda (context . forms) forms))
     (cond-expand 0 #f select-clause)
     (include 1 #f (include-files #f))
     (include-ci 1 #f (include-files #t))
     (syntax-error 1 #f report-syntax-error))
    (definition
     (define 2 #f scan-define)
     (define-syntax 2 2 scan-define-syntax)
     (define-record-type 3 #f scan-record-type)
     (import 0 #f scan-import)
     (define-library 1 #f scan-library)))))
