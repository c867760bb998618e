;;; What identifiers mean. Hygiene is by renaming, after Clinger and Rees, "Macros That Work".
;;
;; An identifier is a symbol, or a record that one use of a macro introduced. Either is its own key,
;; so `eq?` compares them. An alias that nothing binds means what its original means in its scope.

;; The token of an introduced identifier.
(define-record-type alias
  (make-alias original private:scope use)
  alias?
  (original alias-original)
  (private:scope alias-scope)
  (use alias-use))

;; One use of a macro, with the identifiers that it has introduced.
(define-record-type use (make-use introduced) #f (introduced use-introduced set-use-introduced!))

(define (identifier? form) (or (symbol? form) (%identifier? form)))
(define (name-of identifier) (%identifier-name identifier))

(define (alias-of identifier)
  (and (not (symbol? identifier))
       (let ((token (%identifier-token identifier)))
         (and (alias? token) token))))

(define (rename identifier scope use)
  (let search ((introduced (use-introduced use)))
    (if (null? introduced)
        (let ((new (%make-identifier (name-of identifier) (make-alias identifier scope use))))
          (set-use-introduced! use (cons new (use-introduced use)))
          new)
        (let ((alias (alias-of (car introduced))))
          (if (and (eq? (alias-original alias) identifier) (eq? (alias-scope alias) scope))
              (car introduced)
              (search (cdr introduced)))))))

(define (temporary name scope) (rename name scope (make-use '())))

;;; Bindings

;; `stage` tells the code of each transformer from the code around it. `step` is its definition, if
;; a body has one, and `early` the cell that holds that value for transformers.
(define-record-type local
  (make-local name stage step early record-type)
  local?
  (name local-name)
  (stage local-stage)
  (step local-step set-local-step!)
  (early local-early set-local-early!)
  (record-type local-record-type set-local-record-type!))

;; `state` is `fixed` if the value can never change, `assigned` once a set! is seen, or else #f.
(define-record-type global
  (make-global cell state)
  global?
  (cell global-cell)
  (state global-state set-global-state!))

;; A variable of the compiled program, whose value can change.
(define-record-type compiled
  (make-compiled getter setter)
  compiled?
  (getter compiled-getter)
  (setter compiled-setter))

;; A form of this `kind` has from `fewest` to `most` operands; `most` may be #f. The handler takes
;; the context and the operands, and for each kind:
;;     expression    gives a core form
;;     splicing      gives the forms that stand in its place
;;     definition    takes the body first, and adds to it
;; Other keywords, such as `else`, have the kind #f.
(define-record-type keyword
  (make-keyword name kind fewest most handler)
  keyword?
  (name keyword-name)
  (kind keyword-kind)
  (fewest keyword-fewest)
  (most keyword-most)
  (handler keyword-handler))

;; The transformer is made from `source`, in `context`, when it is first needed.
(define-record-type macro
  (make-macro name source context transformer)
  macro?
  (name macro-name)
  (source macro-source)
  (context macro-context)
  (transformer made-transformer set-made-transformer!))

(define (constant-binding name value) (make-global (cons value name) 'fixed))

;;; Scopes: a chain of ribs that ends in an environment

(define-record-type rib
  (make-rib bindings outer depth environment)
  rib?
  (bindings rib-bindings set-rib-bindings!)
  (outer rib-outer)
  (depth rib-depth)
  (environment rib-environment))

(define-record-type top-level
  (new-environment kind own cells imports)
  environment?
  ;; `interaction`, `user`, or for a library that comes with the compiler, the path of its file.
  (kind environment-kind)
  (own environment-own)
  ;; A cell for each name that code here has used, whether or not it is defined yet.
  (cells environment-cells)
  ;; Tables of exports, latest first.
  (imports environment-imports set-environment-imports!))

(define (make-table) (make-hash-table eq?))
(define (table-ref table key) (hash-table-ref/default table key #f))

(define (make-environment kind) (new-environment kind (make-table) (make-table) '()))

(define (environment-of scope) (if (rib? scope) (rib-environment scope) scope))
(define (depth-of scope) (if (rib? scope) (rib-depth scope) 0))
(define (inner-scope scope) (make-rib '() scope (+ (depth-of scope) 1) (environment-of scope)))

(define (bind! scope key binding)
  (if (rib? scope)
      (set-rib-bindings! scope (cons (cons key binding) (rib-bindings scope)))
      (hash-table-set! (environment-own scope) key binding)))

;; A table may hold the number of a binding of the compiled program, in place of the binding.
(define (binding-in table key)
  (let ((entry (table-ref table key)))
    (if (%fixnum? entry) (linked-binding entry) entry)))

(define (own-binding environment key) (binding-in (environment-own environment) key))

(define (imported-binding environment name)
  (let search ((tables (environment-imports environment)))
    (and (pair? tables) (or (binding-in (car tables) name) (search (cdr tables))))))

;; Calls `receive` with the binding or #f, and with the key and scope at which the search ended.
(define (resolve key scope receive)
  (cond ((rib? scope)
         (let ((entry (assq key (rib-bindings scope))))
           (if entry (receive (cdr entry) key scope) (resolve key (rib-outer scope) receive))))
        ((own-binding scope key) => (lambda (binding) (receive binding key scope)))
        ((symbol? key)
         (receive (or (imported-binding scope key)
                      (and (eq? (environment-kind scope) 'interaction) (implicit-binding key)))
                  key scope))
        ((alias-of key)
         => (lambda (alias) (resolve (alias-original alias) (alias-scope alias) receive)))
        (else (resolve (name-of key) scope receive))))

(define (lookup key scope) (resolve key scope (lambda (binding key scope) binding)))

;; Two unbound identifiers are the same if they are spelled alike. So are an unbound `else` and the
;; keyword.
(define (same-binding? left right scope)
  (define (meaning identifier)
    (let ((binding (lookup identifier scope)))
      (cond ((not binding) (name-of identifier))
            ((and (keyword? binding) (not (keyword-kind binding))) (keyword-name binding))
            (else binding))))
  (eq? (meaning left) (meaning right)))

(define (means? form name scope)
  (and (identifier? form)
       (let ((binding (lookup form scope)))
         (if binding
             (and (keyword? binding) (eq? (keyword-name binding) name))
             (eq? (name-of form) name)))))

;;; Cells
;;
;; Code reaches a fixed import through a cell of its own environment, which starts with a copy of
;; the value. So a later definition of the name holds for that code, and in no other environment.

(define (cell-for environment key)
  (or (table-ref (environment-cells environment) key)
      (let ((cell (%make-cell (name-of key))))
        (hash-table-set! (environment-cells environment) key cell)
        cell)))

(define (fill-cell! cell binding)
  (cond ((global? binding) (set-car! cell (car (global-cell binding))))
        ((compiled? binding) (set-car! cell ((compiled-getter binding))))))

(define (shadow-cell environment key binding)
  (let ((cell (cell-for environment key)))
    (unless (%cell-bound? cell) (fill-cell! cell binding))
    cell))

;; Until its definition runs, a variable has the value of the import that it hides.
(define (declare-global! environment key)
  (let ((known (own-binding environment key)))
    (if (or (global? known) (compiled? known))
        known
        (let* ((hidden (imported-binding environment key))
               (new (make-global (shadow-cell environment key hidden) #f)))
          (bind! environment key new)
          new))))

;; A definition hides an import, whichever came first.
(define (import-table! environment table)
  (set-environment-imports!
   environment (cons table (without table (environment-imports environment))))
  (hash-table-walk (environment-cells environment)
                   (lambda (key cell)
                     (unless (and (%cell-bound? cell) (table-ref (environment-own environment) key))
                       (fill-cell! cell (binding-in table key))))))

(define (without item items)
  (cond ((null? items) '())
        ((eq? item (car items)) (cdr items))
        (else (cons (car items) (without item (cdr items))))))
