;;; Identifiers, and the operations that depend on what they mean.

(define-record-type identifier
  ($%make-identifier name private:token)
  wrapped?
  (name wrapped-name)
  (private:token $%identifier-token))

(define-record-type hooks
  ($%make-syntax-hooks symbols-count? introduce like same-key? same-binding? blame)
  hooks?
  ;; Is a plain symbol an identifier too, as it is under explicit renaming?
  (symbols-count? symbols-count?)
  ;; (introduce name token) gives the identifier for one that is written in a template. The token
  ;; is the one that the expander put into the code. With #f, the identifier is a new temporary.
  (introduce introduce-hook)
  ;; (like context name) gives an identifier that seems to be written where `context` is.
  (like like-hook)
  (same-key? same-key-hook)
  (same-binding? same-binding-hook)
  ;; (blame syntax) hears which part of a form the error that follows is about.
  (blame blame-hook))

(define (same-name? left right) (eq? ($%identifier-name left) ($%identifier-name right)))

;; Outside any transformer there are no scopes, so an identifier is just its name.
(define current-hooks
  ($%make-syntax-hooks #f
                       (lambda (name token) ($%make-identifier (if token name ($%gensym name)) #f))
                       (lambda (context name) ($%make-identifier name #f))
                       same-name?
                       same-name?
                       (lambda (syntax) #f)))

(define ($%swap-syntax-hooks! hooks)
  (let ((previous current-hooks))
    (set! current-hooks hooks)
    previous))

(define ($%identifier? syntax)
  (or (wrapped? syntax) (and (symbol? syntax) (symbols-count? current-hooks))))

(define ($%identifier-name identifier)
  (if (symbol? identifier) identifier (wrapped-name identifier)))

(define (check-identifier who syntax)
  (unless ($%identifier? syntax) (%fail-type who "an identifier" ($%syntax->datum syntax))))

(define ($%introduce name token) ((introduce-hook current-hooks) name token))

;; Copies only the parts that change, so that the others keep their places in the source.
(define (map-leaves convert tree)
  (let walk ((tree tree))
    (cond ((pair? tree)
           (let* ((first (walk (car tree))) (rest (walk (cdr tree))))
             (if (and (eq? first (car tree)) (eq? rest (cdr tree))) tree (cons first rest))))
          ((vector? tree) (vector-map walk tree))
          (else (convert tree)))))

(define ($%syntax->datum syntax)
  (map-leaves (lambda (leaf) (if (wrapped? leaf) (wrapped-name leaf) leaf)) syntax))

(define ($%datum->syntax context datum)
  (check-identifier 'datum->syntax context)
  (map-leaves (lambda (leaf) (if (symbol? leaf) ((like-hook current-hooks) context leaf) leaf))
              datum))

(define ($%generate-temporaries items)
  (unless (list? items) (%fail-type 'generate-temporaries "a list" ($%syntax->datum items)))
  (map (lambda (item) ($%introduce (if ($%identifier? item) ($%identifier-name item) 't) #f))
       items))

(define ($%free-identifier=? left right)
  (check-identifier 'free-identifier=? left)
  (check-identifier 'free-identifier=? right)
  ((same-binding-hook current-hooks) left right))

(define ($%bound-identifier=? left right)
  (check-identifier 'bound-identifier=? left)
  (check-identifier 'bound-identifier=? right)
  ((same-key-hook current-hooks) left right))

(define $%syntax-violation
  (case-lambda
    ((who message form) ($%syntax-violation who message form #f))
    ((who message form part)
     (unless (string? message) (%fail-type 'syntax-violation "a string" message))
     (let ((who ($%syntax->datum (or who (if (pair? form) (car form) form)))))
       ((blame-hook current-hooks) (or part form))
       (error (cond ((symbol? who) (string-append (symbol->string who) ": " message))
                    ((string? who) (string-append who ": " message))
                    (else message))
              ($%syntax->datum (or part form)))))))

(define gensym-count 0)

;; The % keeps the name apart from those that people write.
(define $%gensym
  (case-lambda
    (() ($%gensym "g"))
    ((prefix)
     (let ((text (cond ((string? prefix) prefix)
                       ((symbol? prefix) (symbol->string prefix))
                       (else (%fail-type 'gensym "a string or a symbol" prefix)))))
       (set! gensym-count (+ gensym-count 1))
       (string->symbol (string-append text "%" (number->string gensym-count)))))))

;; A transformer's `kind` says how to call it:
;;   plain       (procedure form), and also for the keyword alone. A bare procedure has this kind.
;;   variable    the same, and also for (set! keyword value).
;;   renaming    (procedure form rename compare), with symbols for identifiers.
;;   unhygienic  (procedure operand ...), with symbols for identifiers.
(define-record-type transformer
  (make-transformer kind procedure)
  transformer?
  (kind transformer-kind)
  (procedure transformer-procedure))

(define ($%make-transformer who kind procedure)
  (unless (procedure? procedure) (%fail-type who "a procedure" procedure))
  (make-transformer kind procedure))

;; It is #f for a value that is no transformer.
(define ($%transformer-kind value)
  (if (transformer? value) (transformer-kind value) (and (procedure? value) 'plain)))

(define ($%transformer-procedure value)
  (if (transformer? value) (transformer-procedure value) value))
