;; SRFI 69: hash tables.
;;
;; Entries lie in one vector in the order of their insertion, four slots each, and are chained
;; from buckets by their offsets. So a table is two objects, and is always walked in that order.
;; A deleted entry leaves a gap until the table is next rebuilt.
(define-library (srfi 69)
  (export make-hash-table hash-table? alist->hash-table
          hash-table-equivalence-function hash-table-hash-function
          hash-table-ref hash-table-ref/default hash-table-set! hash-table-delete!
          hash-table-exists? hash-table-update! hash-table-update!/default
          hash-table-size hash-table-keys hash-table-values hash-table-walk hash-table-fold
          hash-table->alist hash-table-copy hash-table-merge!
          hash string-hash string-ci-hash hash-by-identity)
  (import (schemeopt primitives) (schemeopt syntax))
  (begin
    ;; Hash functions.

    (define (bounded who code bound)
      (if (and (exact-integer? bound) (positive? bound))
          (remainder code bound)
          (%fail-type who "a positive exact integer" bound)))

    (define-syntax define-hash
      (syntax-rules ()
        ((_ (name key) code)
         (define name
           (case-lambda ((key) code) ((key bound) (bounded 'name code bound)))))))

    (define (checked-string who text)
      (if (string? text) text (%fail-type who "a string" text)))

    (define-hash (hash key) (%hash-equal key))
    (define-hash (hash-by-identity key) (%hash-eqv key))
    (define-hash (string-hash key) (%hash-equal (checked-string 'string-hash key)))
    (define-hash (string-ci-hash key)
      (%hash-equal (string-foldcase (checked-string 'string-ci-hash key))))
    (define-hash (char-ci-hash key) (%hash-eqv (char-foldcase key)))
    ;; Adding zero turns -0.0 into 0.0.
    (define-hash (number-hash key)
      (%hash-eqv (if (and (%fixnum? key) (< -1000000000 key 1000000000))
                     key
                     (let ((real (+ (inexact (real-part key)) 0.0)))
                       (if (and (integer? real) (< -1e9 real 1e9)) (exact real) real)))))

    (define (hash-function-for same?)
      (cond ((or (eq? same? eq?) (eq? same? eqv?)) hash-by-identity)
            ((eq? same? string=?) string-hash)
            ((eq? same? string-ci=?) string-ci-hash)
            ((eq? same? char-ci=?) char-ci-hash)
            ((eq? same? =) number-hash)
            (else hash)))

    ;; A symbol for the two that are inlined, or else a procedure from keys to fixnums.
    ;; A program's own function may give any integer, and keep its variety in any bits.
    (define (hasher-for function)
      (cond ((eq? function hash) 'equal)
            ((eq? function hash-by-identity) 'eqv)
            ((eq? function string-hash) function)
            ((%needs-two-arguments? function) (lambda (key) (%hash-eqv (function key 1073741789))))
            (else (lambda (key) (%hash-eqv (function key))))))

    ;; Tables and their entries.

    (define-record-type hash-table
      (new-table same? hash-function hasher buckets entries end size)
      hash-table?
      (same? table-same?)
      (hash-function table-hash-function)
      (hasher table-hasher)
      (buckets table-buckets set-table-buckets!)
      (entries table-entries set-table-entries!)
      (end table-end set-table-end!)
      (size table-size set-table-size!))

    (define-syntax define-slot
      (syntax-rules ()
        ((_ offset getter setter)
         (begin
           (define (getter entries at) (vector-ref entries (+ at offset)))
           (define (setter entries at item) (vector-set! entries (+ at offset) item))))))

    (define-slot 0 code-at set-code-at!) ; #f in a gap
    (define-slot 1 key-at set-key-at!)
    (define-slot 2 value-at set-value-at!)
    (define-slot 3 next-at set-next-at!)
    (define entry-size 4)
    (define least-capacity 4)

    (define (check-table who table)
      (unless (hash-table? table) (%fail-type who "a hash table" table)))

    (define (check-procedure who procedure)
      (unless (procedure? procedure) (%fail-type who "a procedure" procedure)))

    (define (bucket-index buckets code) (bitwise-and code (- (vector-length buckets) 1)))

    ;; Binds `code` to the key's hash code, and `at` to its entry's offset or #f.
    (define-syntax with-entry
      (syntax-rules ()
        ((_ who (table key) (code at) body ...)
         (begin
           (check-table 'who table)
           (let* ((hasher (table-hasher table))
                  (code (cond ((eq? hasher 'equal) (%hash-equal key))
                              ((eq? hasher 'eqv) (%hash-eqv key))
                              (else (hasher key))))
                  (buckets (table-buckets table))
                  (entries (table-entries table)))
             (let search ((at (vector-ref buckets (bucket-index buckets code))))
               (if (and at
                        (not (and (eq? code (code-at entries at))
                                  (let ((other (key-at entries at)))
                                    (or (eq? key other) ((table-same? table) key other))))))
                   (search (next-at entries at))
                   (begin body ...))))))))

    (define (write-entry! buckets entries at code key value)
      (let ((index (bucket-index buckets code)))
        (set-code-at! entries at code)
        (set-key-at! entries at key)
        (set-value-at! entries at value)
        (set-next-at! entries at (vector-ref buckets index))
        (vector-set! buckets index at)))

    ;; Closes the gaps, and leaves room for at least half as many entries again.
    (define (rebuild! table)
      (let* ((capacity (do ((capacity least-capacity (* 2 capacity)))
                           ((>= (* 2 capacity) (* 3 (table-size table))) capacity)))
             (buckets (make-vector (* 2 capacity) #f))
             (entries (make-vector (* entry-size capacity) #f))
             (old (table-entries table))
             (old-end (table-end table)))
        (let move ((from 0) (to 0))
          (cond ((>= from old-end)
                 (set-table-buckets! table buckets)
                 (set-table-entries! table entries)
                 (set-table-end! table to))
                ((code-at old from)
                 => (lambda (code)
                      (write-entry! buckets entries to code (key-at old from) (value-at old from))
                      (move (+ from entry-size) (+ to entry-size))))
                (else (move (+ from entry-size) to))))))

    (define (add! table code key value)
      (when (eq? (table-end table) (vector-length (table-entries table))) (rebuild! table))
      (let ((at (table-end table)))
        (write-entry! (table-buckets table) (table-entries table) at code key value)
        (set-table-end! table (+ at entry-size))
        (set-table-size! table (+ (table-size table) 1))))

    (define (remove! table code at)
      (let* ((buckets (table-buckets table))
             (entries (table-entries table))
             (index (bucket-index buckets code)))
        (if (eq? (vector-ref buckets index) at)
            (vector-set! buckets index (next-at entries at))
            (do ((before (vector-ref buckets index) (next-at entries before)))
                ((eq? (next-at entries before) at)
                 (set-next-at! entries before (next-at entries at)))))
        (vector-fill! entries #f at (+ at entry-size))
        (set-table-size! table (- (table-size table) 1))))

    ;; Making tables. Arguments after the hash function are other systems' hints.

    (define make-hash-table
      (case-lambda
        (() (make-hash-table equal? hash))
        ((same?) (make-hash-table same? (hash-function-for same?)))
        ((same? function . hints)
         (check-procedure 'make-hash-table same?)
         (check-procedure 'make-hash-table function)
         (new-table same? function (hasher-for function) (make-vector 1 #f) '#() 0 0))))

    (define (alist->hash-table alist . arguments)
      (unless (list? alist) (%fail-type 'alist->hash-table "a list" alist))
      (let ((table (apply make-hash-table arguments)))
        (do ((rest alist (cdr rest))) ((null? rest) table)
          (unless (pair? (car rest)) (%fail-type 'alist->hash-table "a pair" (car rest)))
          (unless (hash-table-exists? table (caar rest))
            (hash-table-set! table (caar rest) (cdar rest))))))

    (define (hash-table-copy table . hints)
      (check-table 'hash-table-copy table)
      (new-table (table-same? table) (table-hash-function table) (table-hasher table)
                 (vector-copy (table-buckets table)) (vector-copy (table-entries table))
                 (table-end table) (table-size table)))

    (define (hash-table-equivalence-function table)
      (check-table 'hash-table-equivalence-function table)
      (table-same? table))

    (define (hash-table-hash-function table)
      (check-table 'hash-table-hash-function table)
      (table-hash-function table))

    (define (hash-table-size table)
      (check-table 'hash-table-size table)
      (table-size table))

    ;; Single entries.

    (define (look-up table key fail succeed)
      (with-entry hash-table-ref (table key) (code at)
        (cond ((not at) (if fail (fail) (%fail 'hash-table-ref "no such key" key)))
              (succeed (succeed (value-at (table-entries table) at)))
              (else (value-at (table-entries table) at)))))

    (define hash-table-ref
      (case-lambda
        ((table key) (look-up table key #f #f))
        ((table key fail) (look-up table key fail #f))
        ((table key fail succeed) (look-up table key fail succeed))))

    (define (hash-table-ref/default table key default)
      (with-entry hash-table-ref/default (table key) (code at)
        (if at (value-at (table-entries table) at) default)))

    (define (hash-table-exists? table key)
      (with-entry hash-table-exists? (table key) (code at)
        (and at #t)))

    (define (hash-table-set! table key value)
      (with-entry hash-table-set! (table key) (code at)
        (if at (set-value-at! (table-entries table) at value) (add! table code key value))))

    (define (hash-table-delete! table key)
      (with-entry hash-table-delete! (table key) (code at)
        (when at (remove! table code at))))

    ;; `update` may itself change the table, so the entry is used only if it is still in place.
    (define (update-entry! table key at update)
      (let* ((entries (table-entries table))
             (value (update (value-at entries at))))
        (if (and (eq? entries (table-entries table)) (code-at entries at))
            (set-value-at! entries at value)
            (hash-table-set! table key value))))

    (define (update! table key update fail)
      (with-entry hash-table-update! (table key) (code at)
        (cond (at (update-entry! table key at update))
              (fail (hash-table-set! table key (update (fail))))
              (else (%fail 'hash-table-update! "no such key" key)))))

    (define hash-table-update!
      (case-lambda
        ((table key update) (update! table key update #f))
        ((table key update fail) (update! table key update fail))))

    (define (hash-table-update!/default table key update default)
      (with-entry hash-table-update!/default (table key) (code at)
        (if at
            (update-entry! table key at update)
            (hash-table-set! table key (update default)))))

    ;; Whole tables.

    (define (fold-entries who table combine initial)
      (check-table who table)
      (check-procedure who combine)
      ;; A walk should cost what the table holds, not what it once held.
      (when (> (table-end table) (* 4 entry-size (+ (table-size table) least-capacity)))
        (rebuild! table))
      (let ((entries (table-entries table))
            (end (table-end table)))
        (do ((at 0 (+ at entry-size))
             (result initial
                     (if (code-at entries at)
                         (combine (key-at entries at) (value-at entries at) result)
                         result)))
            ((>= at end) result))))

    (define (hash-table-fold table combine initial)
      (fold-entries 'hash-table-fold table combine initial))

    (define (hash-table-walk table visit)
      (check-procedure 'hash-table-walk visit)
      (fold-entries 'hash-table-walk table (lambda (key value nothing) (visit key value) nothing)
                    (if #f #f)))

    (define (list-entries who table select)
      (reverse
       (fold-entries who table (lambda (key value rest) (cons (select key value) rest)) '())))

    (define (hash-table-keys table)
      (list-entries 'hash-table-keys table (lambda (key value) key)))

    (define (hash-table-values table)
      (list-entries 'hash-table-values table (lambda (key value) value)))

    (define (hash-table->alist table)
      (list-entries 'hash-table->alist table cons))

    (define (hash-table-merge! table other)
      (check-table 'hash-table-merge! table)
      (fold-entries 'hash-table-merge! other
                    (lambda (key value table) (hash-table-set! table key value) table)
                    table))))
