;; Tables and their entries.
;;
;; Entries lie in one vector in the order of their insertion, four slots each, and are chained
;; from buckets by their offsets. So a table is two objects, and is always walked in that order.
;; A deleted entry leaves a gap until the table is next rebuilt.
;;
;; A table that hashes by content reads only the start of each key, as far as its reach. It reaches
;; further when it finds that this does not tell its keys apart.
;;
;; In a weak table, an entry's key slot holds an ephemeron of its key and value. A broken one is
;; treated as a gap, and is deleted when the table next needs its size. In a program that makes no
;; weak table, type inference removes the tests for one.

(define-record-type hash-table
  (table-of private:same? hash-function hasher reach buckets entries start end size swept)
  hash-table?
  (private:same? table-same?)
  (hash-function table-hash-function)
  (hasher table-hasher)
  (reach table-reach set-table-reach!)
  (buckets table-buckets set-table-buckets!)
  (entries table-entries set-table-entries!)
  (start table-start set-table-start!) ; there are only gaps before this offset
  (end table-end set-table-end!)
  (size table-size set-table-size!)
  ;; #f in a strong table. In a weak one, how many ephemerons had broken when it was last swept.
  (swept table-swept set-table-swept!))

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
(define least-capacity 8)
(define least-reach 16)
(define most-reach 65536)
(define most-alike 3)

(define (check-table who table) (check-type who hash-table? "a hash table" table))

(define (bucket-index buckets code) (bitwise-and code (- (vector-length buckets) 1)))

(define-syntax code-of
  (syntax-rules ()
    ((_ table key)
     (let ((hasher (table-hasher table)))
       (cond ((eq? hasher 'equal) (%table-hash-equal key (table-reach table)))
             ((eq? hasher 'eqv) (%table-hash-eqv key))
             (else (hasher key (table-reach table))))))))

;; Evaluates `present`, with the key of the entry at this offset, or `absent` if that key has died.
(define-syntax with-key
  (syntax-rules ()
    ((_ (table entries at) key present absent)
     (let* ((slot (key-at entries at))
            (key (if (table-swept table) (%ephemeron-key slot) slot)))
       (if (and (table-swept table) (%ephemeron-broken? slot)) absent present)))))

;; In these two, `key` is the entry's own key, which must stay alive until its value has been read.
(define-syntax entry-value
  (syntax-rules ()
    ((_ table entries at key)
     (if (table-swept table)
         (let ((value (%ephemeron-value (key-at entries at))))
           (%keep-alive key)
           value)
         (value-at entries at)))))

(define-syntax set-entry-value!
  (syntax-rules ()
    ((_ table entries at key value)
     (if (table-swept table)
         (set-key-at! entries at (%make-ephemeron key value))
         (set-value-at! entries at value)))))

;; Evaluates `found`, with `at` bound to the offset of the key's entry and `own-key` to the key that
;; is there, or else `missing`. In both, `code` is the key's hash code.
(define-syntax with-entry
  (syntax-rules ()
    ((_ who (table key) (code at own-key) found missing)
     (begin
       (check-table who table)
       (let* ((code (code-of table key))
              (buckets (table-buckets table))
              (entries (table-entries table)))
         (let search ((at (vector-ref buckets (bucket-index buckets code))))
           (cond ((not at) missing)
                 ((eq? code (code-at entries at))
                  (with-key (table entries at) own-key
                    (if (or (eq? key own-key) ((table-same? table) key own-key))
                        found
                        (search (next-at entries at)))
                    (search (next-at entries at))))
                 (else (search (next-at entries at))))))))))

;; Evaluates `present`, with the key and value of the entry at this offset, or `absent` in a gap.
(define-syntax with-contents
  (syntax-rules ()
    ((_ (table entries at) (key value) present absent)
     (if (code-at entries at)
         (with-key (table entries at) key
           (let ((value (entry-value table entries at key))) present)
           absent)
         absent))))

(define-syntax write-entry!
  (syntax-rules ()
    ((_ all-buckets entries at code key value)
     (let* ((buckets all-buckets) (index (bucket-index buckets code)))
       (set-code-at! entries at code)
       (set-key-at! entries at key)
       (set-value-at! entries at value)
       (set-next-at! entries at (vector-ref buckets index))
       (vector-set! buckets index at)))))

;; Deletes the entries whose keys have died.
(define (sweep! table)
  (let ((swept (table-swept table))
        (entries (table-entries table)))
    (when (and swept (< swept (%broken-ephemeron-count)))
      (set-table-swept! table (%broken-ephemeron-count))
      (do ((at (table-start table) (+ at entry-size))) ((>= at (table-end table)))
        (when (and (code-at entries at) (%ephemeron-broken? (key-at entries at)))
          (remove! table (code-at entries at) at))))))

;; Closes the gaps, and leaves room for at least half as many entries again.
(define (rebuild! table)
  (sweep! table)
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
             (set-table-start! table 0)
             (set-table-end! table to))
            ((code-at old from)
             => (lambda (code)
                  (write-entry! buckets entries to code (key-at old from) (value-at old from))
                  (move (+ from entry-size) (+ to entry-size))))
            (else (move (+ from entry-size) to))))))

(define (reach-further! table)
  (set-table-reach! table (* 4 (table-reach table)))
  (let ((entries (table-entries table)))
    (do ((at 0 (+ at entry-size))) ((>= at (table-end table)) (rebuild! table))
      (when (code-at entries at) (set-code-at! entries at (code-of table (key-at entries at)))))))

;; How many entries have this code, in the chain from `at`.
(define (count-alike entries at code)
  (do ((at at (next-at entries at))
       (count 0 (if (eq? code (code-at entries at)) (+ count 1) count)))
      ((not at) count)))

(define (add! table code key value)
  (when (eq? (table-end table) (vector-length (table-entries table))) (rebuild! table))
  (let ((at (table-end table))
        (entries (table-entries table)))
    (write-entry! (table-buckets table) entries at code
                  (if (table-swept table) (%make-ephemeron key value) key)
                  (if (table-swept table) #f value))
    (set-table-end! table (+ at entry-size))
    (set-table-size! table (+ (table-size table) 1))
    (when (and (< (table-reach table) most-reach) (> (count-alike entries at code) most-alike))
      (reach-further! table))))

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
