;;; define-record-type. Its procedures are compiled closures over the type.

;; For the binding of each type's name: (fields . operation). (operation index storing? context)
;; gives a core form for an accessor or a modifier, or if `index` is #f, for the predicate.
(define record-types (make-table))

(define (record-procedure name arity procedure)
  (%name-procedure! procedure (%make-place name arity name '|| 0 0)))

(define (record-operation type name index storing?)
  (define (check record)
    (unless (%record? record type)
      (%fail-type name (string-append "a record of type " (%record-type-name type)) record)))
  (cond ((not index) (record-procedure name '|1| (lambda (value) (%record? value type))))
        (storing?
         (record-procedure name '|2| (lambda (record value)
                                       (check record)
                                       (%set-record-slot! record index value))))
        (else (record-procedure name '|1| (lambda (record)
                                            (check record)
                                            (%record-slot record index))))))

(define (build-record type . fields) (%list->record type fields))

(define (scan-record-type body context name constructor predicate . written)
  (let* ((specifications (map (lambda (field) (field-specification field context)) written))
         (fields (expect-distinct (map car specifications) context))
         (hidden (temporary (name-of (expect-identifier name context)) (context-scope context)))
         (constructor (if (identifier? constructor) (cons constructor fields) constructor)))
    (define (operation who index storing? context)
      (call-of record-operation context (reference hidden context)
               (constant (name-of who)) (constant index) (constant storing?)))
    (define (define-operation! who index storing?)
      (define! body (expect-identifier who context)
               (lambda (context) (operation who index storing? context))
               context))
    (define! body hidden
             (lambda (context)
               (call-of %make-record-type context (constant (name-of name))
                        (constant (strip fields))))
             context)
    (when constructor
      (define! body (expect-identifier (car (expect-list constructor 1 context)) context)
               (lambda (context) (expand-constructor hidden (cdr constructor) fields context))
               context))
    (when predicate (define-operation! predicate #f #f))
    (do ((rest specifications (cdr rest)) (index 0 (+ index 1))) ((null? rest))
      (when (pair? (cdar rest))
        (define-operation! (cadar rest) index #f)
        (when (pair? (cddar rest)) (define-operation! (caddar rest) index #t))))
    ;; R7RS gives the type's name no use, so it yields to a constructor of the same name.
    (unless (and constructor (eq? name (car constructor)))
      (define! body name (lambda (context) (reference hidden context)) context))
    (note-record-type! (lookup name (context-scope context)) (strip fields)
                       (lambda (index storing? context)
                         (operation 'match index storing? context)))))

;; The table would keep a local binding alive for ever, so that holds its own description.
(define (note-record-type! binding fields operation)
  (if (local? binding)
      (set-local-record-type! binding (cons fields operation))
      (hash-table-set! record-types binding (cons fields operation))))

(define (field-specification field context)
  (cond ((identifier? field) (list field))
        ((> (length (expect-list field 1 context)) 3) (malformed context))
        (else field)))

(define (expand-constructor type given fields context)
  (let* ((inside (inner-context context))
         (locals (bind-locals! given inside)))
    (for-each (lambda (name)
                (unless (memq name fields) (fault context name "not a field of this record type")))
              given)
    (procedure-of #f context
                  (list locals #f
                        `(call #f ,(constant build-record) ,(reference type context)
                               ,@(map (lambda (field)
                                        (if (memq field given) (reference field inside) nothing))
                                      fields))))))

;; (%record-field type record [field [value]]). `field` is a name, or a list as long as its index.
(define (expand-record-field context name record . more)
  (let* ((binding (and (identifier? name) (lookup name (context-scope context))))
         (type (or (if (local? binding)
                       (local-record-type binding)
                       (table-ref record-types binding))
                   (fault context name "not the name of a record type")))
         (index (and (pair? more) (field-index (strip (car more)) (car type) context)))
         (value (if index (cdr more) '())))
    `(call ,(context-position context) ,((cdr type) index (pair? value) context)
           ,@(expand-all (cons record value) context))))

(define (field-index field fields context)
  (cond ((list? field)
         (if (< (length field) (length fields))
             (length field)
             (fault context fields "a pattern has more fields than its record type")))
        ((memq field fields) => (lambda (rest) (- (length fields) (length rest))))
        (else (fault context field "not a field of this record type"))))
