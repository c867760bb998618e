;; Making tables.

(define (hash-function-for same?)
  (cond ((or (eq? same? eq?) (eq? same? eqv?)) hash-by-identity)
        ((eq? same? string=?) string-hash)
        ((eq? same? string-ci=?) string-ci-hash)
        ((eq? same? char-ci=?) char-ci-hash)
        ((eq? same? =) number-hash)
        (else hash)))

;; A symbol for the two that are inlined, or else a procedure from a key and a reach to a fixnum.
;; The standard hash functions give way to seeded ones. A program's own function may give any
;; integer, and keep its variety in any bits.
(define (hasher-for function)
  (cond ((eq? function hash) 'equal)
        ((eq? function hash-by-identity) 'eqv)
        ((eq? function string-hash) string-hasher)
        ((eq? function string-ci-hash) string-ci-hasher)
        ((eq? function number-hash) number-hasher)
        ((%needs-two-arguments? function)
         (lambda (key reach) (%table-hash-eqv (function key 1073741789))))
        (else (lambda (key reach) (%table-hash-eqv (function key))))))

(define (string-hasher key reach)
  (check-type 'string-hash string? "a string" key)
  (%table-hash-equal key reach))

(define (string-ci-hasher key reach)
  (check-type 'string-ci-hash string? "a string" key)
  (%table-hash-equal (string-foldcase key) reach))

(define (number-hasher key reach) (%table-hash-equal (number-key key) reach))

(define (empty-table same? function hasher)
  (%seed-hashes!)
  (let ((by-content? (or (eq? hasher 'equal) (eq? hasher string-hasher))))
    (table-of same? function hasher (if by-content? least-reach most-reach)
              (make-vector 1 #f) '#() 0 0 0 #f)))

;; Makes an empty table weak. It reads whole keys, since it could not hash a dead one again.
(define (weakened table)
  (set-table-swept! table 0)
  (set-table-reach! table most-reach)
  table)

(define (table-for-functions who same? function)
  (check-procedures who same? function)
  (empty-table same? function (hasher-for function)))

;; For the three general equivalences, the table's own hash is quicker than the comparator's. It is
;; also right for a key that is compared by identity and changed later.
(define (table-for-comparator who comparator)
  (let ((same? (comparator-equality-predicate comparator))
        (function (comparator-hash-function comparator)))
    (empty-table same? function
                 (cond ((or (eq? same? eq?) (eq? same? eqv?)) 'eqv)
                       ((eq? same? equal?) 'equal)
                       ((comparator-hashable? comparator) (hasher-for function))
                       (else (%fail who "the comparator has no hash function"))))))

(define (table-for who equivalence)
  (cond ((procedure? equivalence)
         (table-for-functions who equivalence (hash-function-for equivalence)))
        ((comparator? equivalence) (table-for-comparator who equivalence))
        (else (%fail-type who "a comparator or a procedure" equivalence))))

(define (hint? value) (or (symbol? value) (exact-integer? value)))

;; `options` are hints, such as a capacity. After a procedure, a hash function may come first.
(define (new-table who equivalence options)
  (let ((table (if (and (procedure? equivalence) (pair? options) (not (hint? (car options))))
                   (table-for-functions who equivalence (car options))
                   (table-for who equivalence))))
    (if (or (memq 'weak-keys options) (memq 'ephemeral-keys options)) (weakened table) table)))

(define make-hash-table
  (case-lambda
    (() (empty-table equal? hash 'equal))
    ((equivalence) (table-for 'make-hash-table equivalence))
    ((equivalence second)
     (if (and (procedure? equivalence) (procedure? second))
         (table-for-functions 'make-hash-table equivalence second)
         (new-table 'make-hash-table equivalence (list second))))
    ((equivalence . options) (new-table 'make-hash-table equivalence options))))

(define (add-alist! table alist)
  (check-list 'alist->hash-table alist)
  (do ((rest alist (cdr rest))) ((null? rest) table)
    (check-type 'alist->hash-table pair? "a pair" (car rest))
    (unless (hash-table-exists? table (caar rest))
      (put! table (caar rest) (cdar rest)))))

(define alist->hash-table
  (case-lambda
    ((alist) (add-alist! (make-hash-table) alist))
    ((alist equivalence) (add-alist! (table-for 'alist->hash-table equivalence) alist))
    ((alist equivalence . options)
     (add-alist! (new-table 'alist->hash-table equivalence options) alist))))

(define (hash-table-copy table . hints)
  (check-table 'hash-table-copy table)
  (table-of (table-same? table) (table-hash-function table) (table-hasher table) (table-reach table)
            (vector-copy (table-buckets table)) (vector-copy (table-entries table))
            (table-start table) (table-end table) (table-size table) (table-swept table)))

(define (hash-table-empty-copy table)
  (check-table 'hash-table-empty-copy table)
  (let ((copy (empty-table (table-same? table) (table-hash-function table) (table-hasher table))))
    (if (table-swept table) (weakened copy) copy)))

(define (hash-table-weak? table)
  (check-table 'hash-table-weak? table)
  (and (table-swept table) #t))

(define (hash-table-equivalence-function table)
  (check-table 'hash-table-equivalence-function table)
  (table-same? table))

(define (hash-table-hash-function table)
  (check-table 'hash-table-hash-function table)
  (table-hash-function table))
