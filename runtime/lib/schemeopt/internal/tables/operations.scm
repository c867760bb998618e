;;; Single entries

(define (look-up table key fail succeed)
  (with-entry 'hash-table-ref (table key) (code at own-key)
    (let ((value (entry-value table (table-entries table) at own-key)))
      (if succeed (succeed value) value))
    (if fail (fail) (%fail 'hash-table-ref "no such key" key))))

;; Checks a procedure for which #f may stand.
(define-syntax check-optional
  (syntax-rules ()
    ((_ who value ...) (begin (when value (check-procedures who value)) ...))))

(define hash-table-ref
  (case-lambda
    ((table key) (look-up table key #f #f))
    ((table key fail)
     (check-optional 'hash-table-ref fail)
     (look-up table key fail #f))
    ((table key fail succeed)
     (check-optional 'hash-table-ref fail succeed)
     (look-up table key fail succeed))))

(define (hash-table-ref/default table key default)
  (with-entry 'hash-table-ref/default (table key) (code at own-key)
    (entry-value table (table-entries table) at own-key)
    default))

(define (hash-table-exists? table key)
  (with-entry 'hash-table-exists? (table key) (code at own-key) #t #f))

(define (put! table key value)
  (with-entry 'hash-table-set! (table key) (code at own-key)
    (set-entry-value! table (table-entries table) at own-key value)
    (add! table code key value)))

(define (put-all! table keys-and-values)
  (check-table 'hash-table-set! table)
  (when (odd? (length keys-and-values))
    (%fail 'hash-table-set! "the last key has no value" keys-and-values))
  (do ((rest keys-and-values (cddr rest))) ((null? rest))
    (put! table (car rest) (cadr rest))))

(define hash-table-set!
  (case-lambda
    ((table key value) (put! table key value))
    ((table . keys-and-values) (put-all! table keys-and-values))))

;; These two return how many entries they deleted.
(define (delete! table key)
  (with-entry 'hash-table-delete! (table key) (code at own-key)
    (begin (remove! table code at) 1)
    0))

(define (delete-all! table keys)
  (check-table 'hash-table-delete! table)
  (do ((rest keys (cdr rest)) (count 0 (+ count (delete! table (car rest)))))
      ((null? rest) count)))

(define hash-table-delete!
  (case-lambda
    ((table key) (delete! table key))
    ((table . keys) (delete-all! table keys))))

;; `update` may itself change the table, so the entry is used only if it is still in place.
(define (update-entry! table key at update)
  (let* ((entries (table-entries table))
         (value (update (entry-value table entries at key))))
    (if (and (eq? entries (table-entries table)) (code-at entries at))
        (set-entry-value! table entries at key value)
        (put! table key value))))

(define (update! table key update fail succeed)
  (check-procedures 'hash-table-update! update)
  (check-optional 'hash-table-update! fail succeed)
  (with-entry 'hash-table-update! (table key) (code at own-key)
    (update-entry! table own-key at (lambda (value) (update (if succeed (succeed value) value))))
    (if fail (put! table key (update (fail))) (%fail 'hash-table-update! "no such key" key))))

(define hash-table-update!
  (case-lambda
    ((table key update) (update! table key update #f #f))
    ((table key update fail) (update! table key update fail #f))
    ((table key update fail succeed) (update! table key update fail succeed))))

(define (hash-table-update!/default table key update default)
  (check-procedures 'hash-table-update!/default update)
  (with-entry 'hash-table-update!/default (table key) (code at own-key)
    (update-entry! table own-key at update)
    (put! table key (update default))))

(define (hash-table-intern! table key make)
  (check-procedures 'hash-table-intern! make)
  (with-entry 'hash-table-intern! (table key) (code at own-key)
    (entry-value table (table-entries table) at own-key)
    (let ((value (make)))
      (put! table key value)
      value)))

(define (hash-table-pop! table)
  (check-table 'hash-table-pop! table)
  (let ((entries (table-entries table)))
    (let search ((at (table-start table)))
      (when (>= at (table-end table)) (%fail 'hash-table-pop! "the table is empty"))
      (with-contents (table entries at) (key value)
        (begin
          (remove! table (code-at entries at) at)
          (set-table-start! table at)
          (values key value))
        (search (+ at entry-size))))))

;;; Whole tables

(define (hash-table-size table)
  (check-table 'hash-table-size table)
  (sweep! table)
  (table-size table))

(define (hash-table-clean! table)
  (check-table 'hash-table-clean! table)
  (sweep! table))

(define (hash-table-clear! table)
  (check-table 'hash-table-clear! table)
  (set-table-end! table 0)
  (set-table-size! table 0)
  (rebuild! table))

;; A walk should cost what the table holds, not what it once held.
(define (prepare-walk! who table)
  (check-table who table)
  (when (> (table-end table) (* 4 entry-size (+ (table-size table) least-capacity)))
    (rebuild! table)))

(define (fold-entries who table combine initial)
  (prepare-walk! who table)
  (check-procedures who combine)
  (let ((entries (table-entries table))
        (end (table-end table)))
    (do ((at (table-start table) (+ at entry-size))
         (result initial
                 (with-contents (table entries at) (key value) (combine key value result) result)))
        ((>= at end) result))))

;; The first true result of `match`, or #f.
(define (find-entry who table match)
  (prepare-walk! who table)
  (let ((entries (table-entries table))
        (end (table-end table)))
    (let search ((at (table-start table)))
      (and (< at end)
           (or (with-contents (table entries at) (key value) (match key value) #f)
               (search (+ at entry-size)))))))

;; SRFI 69 puts the table first, and SRFI 125 last.
(define (hash-table-fold first second third)
  (if (procedure? first)
      (fold-entries 'hash-table-fold third first second)
      (fold-entries 'hash-table-fold first second third)))

(define (walk table visit)
  (check-procedures 'hash-table-walk visit)
  (fold-entries 'hash-table-walk table (lambda (key value nothing) (visit key value) nothing)
                (if #f #f)))

(define (hash-table-walk first second)
  (if (procedure? first) (walk second first) (walk first second)))

(define (list-entries who table select)
  (reverse (fold-entries who table (lambda (key value rest) (cons (select key value) rest)) '())))

(define (hash-table-keys table)
  (list-entries 'hash-table-keys table (lambda (key value) key)))

(define (hash-table-values table)
  (list-entries 'hash-table-values table (lambda (key value) value)))

(define (hash-table->alist table)
  (list-entries 'hash-table->alist table cons))
