;;; Where the expander is, and how it reports a fault there.

(define-record-type context
  (make-context scope stage form position places work aliased?)
  #f
  (scope context-scope)
  (stage context-stage)
  ;; The innermost compound form, and the position of the innermost one that has any.
  (form context-form)
  (position context-position)
  ;; A table of the positions of the lists that were read from files, or #f.
  (places context-places)
  ;; What the way here has cost. Only an endless macro or circular code reaches the limit.
  (work context-work)
  ;; Has a macro had a hand in the code, so that it may hold aliases?
  (aliased? context-aliased?))

(define most-work 50000000)

(define (top-context environment position places)
  (make-context environment #f #f position places 0 #f))

(define (moved context scope stage)
  (make-context scope stage (context-form context) (context-position context)
                (context-places context) (context-work context) (context-aliased? context)))

(define (inner-context context)
  (moved context (inner-scope (context-scope context)) (context-stage context)))

;; Lookups slow down as scopes nest, so depth counts as work.
(define (advanced context form cost aliased?)
  (let ((places (context-places context))
        (work (+ (context-work context) cost (quotient (depth-of (context-scope context)) 4))))
    (when (> work most-work) (fault context form "expansion seems never to end"))
    (make-context (context-scope context) (context-stage context) form
                  (or (and places (table-ref places form)) (context-position context))
                  places work aliased?)))

(define (enter form context) (advanced context form 100 (context-aliased? context)))

(define (context-environment context) (environment-of (context-scope context)))

(define (place-of context operation cause)
  (let ((position (or (context-position context) '(|| 0 0))))
    (%make-place operation cause '|| (car position) (cadr position) (caddr position))))

;; The cause is made of strings, and of identifiers, which it puts in quotes.
(define (fault context culprit . parts)
  (define (text part)
    (if (string? part) part (string-append "`" (symbol->string (name-of part)) "`")))
  (%fail-at (place-of context 'eval (string->symbol (apply string-append (map text parts))))
            (strip culprit)))

(define (malformed context)
  (let ((form (context-form context)))
    (fault context form "malformed " (car form))))

(define (expect-list form fewest context)
  (if (and (list? form) (>= (length form) fewest)) form (malformed context)))

(define (expect-identifier form context) (if (identifier? form) form (malformed context)))

;; ((name value) ...)
(define (expect-bindings form context)
  (for-each (lambda (binding)
              (unless (null? (cddr (expect-list binding 2 context))) (malformed context))
              (expect-identifier (car binding) context))
            (expect-list form 0 context))
  form)

(define (expect-distinct identifiers context)
  (do ((rest identifiers (cdr rest))) ((null? rest) identifiers)
    (when (memq (expect-identifier (car rest) context) (cdr rest))
      (fault context (car rest) "a name is bound twice"))))

;;; Data

;; Converts each identifier, and copies only the parts that change. A large tree may be circular, so
;; from some size on its parts are remembered. A circle comes from data, and holds no alias.
(define (map-identifiers convert tree)
  (define budget 1000)
  (define seen #f)
  (define (walk tree)
    (cond ((not (or (pair? tree) (vector? tree))) (if (identifier? tree) (convert tree) tree))
          ((> budget 0) (set! budget (- budget 1)) (rebuild tree))
          ((and seen (table-ref seen tree)))
          (else
           (unless seen (set! seen (make-table)))
           (hash-table-set! seen tree tree)
           (let ((new (rebuild tree)))
             (hash-table-set! seen tree new)
             new))))
  (define (rebuild tree)
    (if (pair? tree)
        (let* ((first (walk (car tree))) (rest (walk (cdr tree))))
          (if (and (eq? first (car tree)) (eq? rest (cdr tree))) tree (cons first rest)))
        (let* ((items (vector->list tree)) (new (walk items)))
          (if (eq? new items) tree (list->vector new)))))
  (walk tree))

(define (strip form) (map-identifiers name-of form))

(define (datum-of form context) (if (context-aliased? context) (strip form) form))
