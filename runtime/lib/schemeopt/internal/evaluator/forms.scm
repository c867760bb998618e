;;; From core forms to nodes.

;; What is known about the place of a form.
(define-record-type scope
  (make-scope frames procedure find-cell)
  #f
  ;; For each frame, innermost first, a list of its variables: (key index . name). The name is
  ;; there only while code that is being compiled could run before the variable has a value.
  (frames scope-frames)
  ;; The name of the procedure around it, which is empty at the top level.
  (procedure scope-procedure)
  (find-cell scope-find-cell))

;; `find-cell` gives the cell for the key of a global. The form is in tail position.
(define (evaluate form find-cell)
  (let ((node (compile form (make-scope '() '|| find-cell) #t)))
    (run node #f)))

(define (extend scope variables)
  (if (null? variables)
      scope
      (make-scope (cons variables (scope-frames scope))
                  (scope-procedure scope)
                  (scope-find-cell scope))))

(define (number-variables keys)
  (let number ((keys keys) (index 1))
    (if (null? keys) '() (cons (list (car keys) index) (number (cdr keys) (+ index 1))))))

;; Calls `receive` with the variable's node, and its name if it may have no value.
(define (locate key scope receive)
  (let search ((frames (scope-frames scope)) (depth 0))
    (cond ((null? frames) (%fail 'eval "a macro used a variable outside its scope"))
          ((assv key (car frames))
           => (lambda (variable)
                (receive (variable-node depth (cadr variable))
                         (and (symbol? (cddr variable)) (cddr variable)))))
          (else (search (cdr frames) (+ depth 1))))))

(define (place-of position procedure operation cause)
  (if position
      (%make-place operation cause procedure (car position) (cadr position) (caddr position))
      (%make-place operation cause procedure '|| 0 0)))

(define (call-place position scope operation tail?)
  (if position
      (+ (place-of position (scope-procedure scope) operation '||) (if tail? 0 1))
      0))

(define (undefined-place position scope)
  (place-of position (scope-procedure scope) 'eval '|variable is not defined|))

(define (compile form scope tail?)
  (define-syntax forms
    (syntax-rules ()
      ((_ ((kind . parts) node) ...)
       (case (car form)
         ((kind) (apply (lambda parts node) (cdr form))) ...
         (else (%fail-type 'eval "a core form" form))))))
  (define (value form) (compile form scope #f))
  (define (cell key) ((scope-find-cell scope) key))
  (forms
   ((constant datum) (constant-node datum))
   ((local key position) (compile-local key position scope))
   ((set-local key new)
    (locate key scope
            (lambda (variable name)
              (assignment-node variable
                               (if name
                                   (then-check-node (value new) (compile-local key #f scope))
                                   (value new))))))
   ((global key position) (compile-global (cell key) position scope))
   ((set-global key new position)
    (let* ((cell (cell key))
           (assign (definition-node cell (value new))))
      (if (cell-bound? cell) assign (sequence-node (compile-global cell position scope) assign))))
   ((define-global key new) (definition-node (cell key) (value new)))
   ((if test then otherwise)
    (let ((then (compile then scope tail?))
          (otherwise (compile otherwise scope tail?)))
      (if (eq? (car test) 'call)
          (compile-call (cadr test) (caddr test) (cdddr test) scope #f (cons then otherwise))
          (if-node (value test) then otherwise))))
   ((or first second) (or-node (value first) (compile second scope tail?)))
   ((sequence first . rest)
    (let chain ((first first) (rest rest))
      (if (null? rest)
          (compile first scope tail?)
          (sequence-node (value first) (chain (car rest) (cdr rest))))))
   ((lambda name inner? position . clauses) (compile-lambda name inner? position clauses scope))
   ((let keys operands body)
    (let ((body (compile body (extend scope (number-variables keys)) tail?)))
      (if (null? keys) body (let-node (map value operands) body))))
   ((letrec bindings body) (compile-letrec bindings body scope tail?))
   ((call position operator . operands) (compile-call position operator operands scope tail? #f))))

(define (compile-local key position scope)
  (locate key scope
          (lambda (variable name)
            (if name
                (checked-node variable
                              (place-of position (scope-procedure scope) 'letrec
                                        '|variable used before its definition|)
                              name)
                variable))))

;; A cell that has a value never loses it.
(define (compile-global cell position scope)
  (if (cell-bound? cell) cell (checked-node cell (undefined-place position scope) (cdr cell))))

(define (compile-lambda name inner? position clauses scope)
  (let* ((procedure (cond (inner? (scope-procedure scope)) ((eq? name '||) 'lambda) (else name)))
         (inside (make-scope (scope-frames scope) procedure (scope-find-cell scope))))
    (define (compile-clause required rest body)
      (let ((variables (number-variables (if rest (append required (list rest)) required))))
        (make-clause (length required) (and rest #t) (compile body (extend inside variables) #t))))
    (let ((clauses (map (lambda (clause) (apply compile-clause clause)) clauses)))
      (lambda-node (place-of position name name (describe-arity clauses)) clauses))))

;; A variable needs no check in the code after its definition. Nor does it in a run of lambdas that
;; includes its definition, since none of those can be called before all are made.
(define (compile-letrec bindings body scope tail?)
  (let* ((variables (number-variables (map car bindings)))
         (inside (extend scope variables)))
    (define (defined! variable) (set-cdr! (cdr variable) '()))
    (define (define-lambdas! bindings variables)
      (when (and (pair? bindings) (eq? (car (caddar bindings)) 'lambda)
                 (symbol? (cddar variables)))
        (defined! (car variables))
        (define-lambdas! (cdr bindings) (cdr variables))))
    (define (initialize bindings variables)
      (define-lambdas! bindings variables)
      (if (null? bindings)
          (compile body inside tail?)
          (let ((node (compile (caddar bindings) inside #f)))
            (defined! (car variables))
            (sequence-node (assignment-node (variable-node 0 (cadar variables)) node)
                           (initialize (cdr bindings) (cdr variables))))))
    (for-each (lambda (variable binding) (set-cdr! (cdr variable) (cadr binding)))
              variables bindings)
    (if (null? bindings)
        (compile body scope tail?)
        (letrec-node (length bindings) (initialize bindings variables)))))

;; If the call is the test of an `if`, then `branches` is a pair of the nodes that it chooses from.
(define (compile-call position operator operands scope tail? branches)
  (let* ((global? (eq? (car operator) 'global))
         ;; A cell without a value holds no procedure, so the call's own check will do.
         (callee (if global? ((scope-find-cell scope) (cadr operator)) (compile operator scope #f)))
         (operands (map (lambda (operand) (compile operand scope #f)) operands)))
    (define (fail value)
      (if (eq? value missing)
          (%fail-at (undefined-place (caddr operator) scope) (cdr callee))
          (%fail-at (place-of position (scope-procedure scope) 'call '|not a procedure|) value)))
    (define (choosing node)
      (if branches (if-node node (car branches) (cdr branches)) node))
    (define (inline row general . extras)
      (apply (inline-maker row) callee (call-place position scope (inline-name row) #t) general
             (append extras operands)))
    (let* ((name (if global? (cdr callee) 'call))
           (general (call-node (call-place position scope name tail?) fail callee operands)))
      (cond ((find-inline inline-tests callee operands)
             => (lambda (row)
                  (if branches
                      (inline row (choosing general) (car branches) (cdr branches))
                      (inline row general (constant-node #t) (constant-node #f)))))
            ((find-inline inline-operations callee operands)
             => (lambda (row) (choosing (inline row general))))
            (else (choosing general))))))
