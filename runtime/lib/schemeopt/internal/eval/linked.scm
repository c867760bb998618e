;;; What the compiled program has linked in. schemeopt/front/evaluation/tables.py writes the tables,
;;; and describes them.

(define descriptions #())
(define linked-values #())
(define linked-scopes #())
(define linked-aliases #())
(define linked-templates '())
(define program-names '(() . ()))
(define implicit-libraries '())
(define shipped-texts '())

(define (table-from entries)
  (let ((table (make-table)))
    (for-each (lambda (entry) (hash-table-set! table (car entry) (cdr entry))) entries)
    table))

;; The tables are constants, so those whose items are replaced by what they describe are copied.
(define ($%link-environments! bindings scopes aliases templates libraries program implicit texts)
  (set! descriptions (vector-copy bindings))
  (set! linked-values (make-vector (vector-length bindings) #f))
  (set! linked-scopes (vector-copy scopes))
  (set! linked-aliases (vector-copy aliases))
  (set! linked-templates templates)
  (set! program-names program)
  (set! implicit-libraries implicit)
  (set! shipped-texts texts)
  (for-each (lambda (library)
              (hash-table-set! (if (cadr library) user-libraries shipped-libraries) (car library)
                               (lambda () (table-from (cddr library)))))
            libraries))

(define ($%link-values! numbers values)
  (vector-for-each (lambda (number value) (vector-set! linked-values number (list value)))
                   numbers values))

(define (shipped-text path)
  (let ((entry (assoc path shipped-texts)))
    (and entry (cdr entry))))

;; An item that is still a list is made into what it describes.
(define (realize! table number make)
  (when (list? (vector-ref table number))
    (vector-set! table number (make (vector-ref table number))))
  (vector-ref table number))

(define (linked-binding number)
  (realize! descriptions number (lambda (description) (describe-binding description number))))

(define (describe-binding description number)
  (let ((name (cadr description)) (details (cddr description)))
    (define (value)
      (car (or (vector-ref linked-values number)
               (%fail 'eval "the library that defines it has not run yet" name))))
    (case (car description)
      ((keyword) (system-keyword name))
      ((constant) (constant-binding name (value)))
      ((variable) (make-compiled (car (value)) (cdr (value))))
      ((record-type) (linked-record-type (linked-binding (car details)) (cadr details) (value)))
      (else (make-macro name (restore-aliases (car details))
                        (make-context (linked-scope (cadr details)) #f #f (caddr details) #f 0 #t)
                        #f)))))

;; `operations` has the predicate, and then for each field its accessor and its modifier or #f.
(define (linked-record-type binding fields operations)
  (note-record-type!
   binding fields
   (lambda (index storing? context)
     (constant (or (vector-ref operations (if index (+ (* 2 index) (if storing? 2 1)) 0))
                   (fault context (list-ref fields index) "the field has no modifier")))))
  binding)

(define (linked-scope number)
  (if number
      (realize! linked-scopes number
                (lambda (entries) (new-environment 'user (table-from entries) (make-table) '())))
      (interaction-scope)))

;; An alias was written as #(%alias number). Its scope has only its own name.
(define (restore-aliases form)
  (cond ((pair? form) (cons (restore-aliases (car form)) (restore-aliases (cdr form))))
        ((not (vector? form)) form)
        ((and (= (vector-length form) 2) (eq? (vector-ref form 0) '%alias))
         (realize! linked-aliases (vector-ref form 1)
                   (lambda (alias) (temporary (car alias) (linked-scope (cadr alias))))))
        (else (vector-map restore-aliases form))))

(define (linked-template token)
  (let ((entry (assv token linked-templates)))
    (and entry (cons (restore-aliases (cadr entry)) (linked-scope (caddr entry))))))

;;; The interaction environment

(define interaction #f)

(define (interaction-scope)
  (unless interaction
    (set! interaction (new-environment 'interaction (table-from (car program-names)) (make-table)
                                       (list (table-from (cdr program-names)) (declarations)))))
  interaction)

;; `import` and `define-library` are in no library.
(define (declarations)
  (table-from (map (lambda (name) (cons name (system-keyword name))) '(import define-library))))

(define implicit-index #f)

;; The meaning that a name has in a program with no `import`, or #f.
(define (implicit-binding name)
  (unless implicit-index
    (set! implicit-index (make-table))
    (for-each (lambda (library)
                (for-each (lambda (name) (hash-table-set! implicit-index name (car library)))
                          (cdr library)))
              implicit-libraries))
  (let ((library (table-ref implicit-index name)))
    (and library
         (binding-in (exports-of library (top-context (system-environment) #f #f)) name))))
