;;; Record types that are made at run time.

(define (make-record-type name fields)
  (define (after-zero field) (string-append "\x0;" (symbol->string field)))
  (%add-record-type
   (string->symbol (apply string-append (symbol->string name) (map after-zero fields)))
   (length fields)))

;; `who` is the accessor or modifier that the program called.
(define (check-record record type who)
  (unless (%record? record type)
    (%fail-type who (string-append "a record of type " (%record-type-name type)) record)))

;; Procedures in place of the primitives that compiled code has only as calls: (name . procedure).
(define (record-primitives)
  (list (cons '%record (lambda (type . fields) (%list->record type fields)))
        (cons '%record-ref
              (lambda (record type index who)
                (check-record record type who)
                (%record-slot record index)))
        (cons '%record-set!
              (lambda (record type index who value)
                (check-record record type who)
                (%set-record-slot! record index value)))))
