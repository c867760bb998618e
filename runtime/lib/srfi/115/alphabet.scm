;; A pattern's alphabet. Characters that no part of the pattern tells apart share a *class*, so that
;; a table needs only a column for each class. Class 0 stands for the edge of the text.

(define-record-type alphabet
  (make-alphabet size edges classes table)
  alphabet?
  (size alphabet-size)
  ;; The edges of all the pattern's sets, and the class of the codes with each rank among them.
  (edges alphabet-edges)
  (classes alphabet-classes)
  ;; The class of each code below some limit, which rises to suit the text; or 0 if it is no byte.
  (table alphabet-table set-alphabet-table!))

(define edge-class 0)

(define (sets-in tree)
  (let ((seen '()))
    (define (add! part) (unless (memv part seen) (set! seen (cons part seen))))
    (for-each-subtree (lambda (part)
                        (cond ((one-character? part) (add! part))
                              ((eq? (car part) 'assert)
                               (add! #\newline)
                               (add! #\return)
                               (when (list-ref part 2) (add! (list-ref part 2))))))
                      tree)
    (map tree->set seen)))

(define (all-edges sets)
  (do ((edges (list-sort > (apply append (map (lambda (set) (vector->list (set-edges set))) sets)))
              (cdr edges))
       (distinct '() (if (and (pair? distinct) (= (car edges) (car distinct)))
                         distinct
                         (cons (car edges) distinct))))
      ((null? edges) (list->vector distinct))))

;; Each set splits every class that it meets. Until they are numbered, a class is a pair of the
;; last set to split it and the class that its part inside that set became.
(define (tree-alphabet tree)
  (let* ((sets (sets-in tree))
         (edges (all-edges sets))
         (classes (make-vector (+ (vector-length edges) 1) (cons #f #f))))
    (define (part-inside set class)
      (unless (eq? (car class) set)
        (set-car! class set)
        (set-cdr! class (cons #f #f)))
      (cdr class))
    (for-each (lambda (set)
                (fold-ranges (lambda (low high none)
                               (do ((i (rank edges low) (+ i 1)) (end (rank edges high) end))
                                   ((>= i end))
                                 (vector-set! classes i (part-inside set (vector-ref classes i)))))
                             #f
                             set))
              sets)
    (let ((numbers (make-vector (vector-length classes) 0)))
      (let number ((i 0) (size 1))
        (cond ((= i (vector-length classes))
               (make-alphabet size edges numbers (class-table edges numbers 128)))
              ((%fixnum? (car (vector-ref classes i)))
               (vector-set! numbers i (car (vector-ref classes i)))
               (number (+ i 1) size))
              (else (set-car! (vector-ref classes i) size)
                    (number i (+ size 1))))))))

(define (class-table edges classes size)
  (let ((table (make-bytevector size 0)))
    (let fill ((code 0) (passed 0))
      (cond ((= code size) table)
            ((and (< passed (vector-length edges)) (= (vector-ref edges passed) code))
             (fill code (+ passed 1)))
            (else (when (< (vector-ref classes passed) 256)
                    (bytevector-u8-set! table code (vector-ref classes passed)))
                  (fill (+ code 1) passed))))))

;; A macro, because it is in every inner loop.
(define-syntax class-in-table
  (syntax-rules ()
    ((_ table c) (let ((code (char->integer c)))
                   (if (< code (bytevector-length table)) (bytevector-u8-ref table code) 0)))))

;; `c` is #f at the edge of the text.
(define (class-of alphabet c)
  (if c
      (let* ((table (alphabet-table alphabet)) (class (class-in-table table c)))
        (if (= class 0) (class-beyond-table alphabet (char->integer c)) class))
      edge-class))

(define (class-beyond-table alphabet code)
  (let ((edges (alphabet-edges alphabet)) (classes (alphabet-classes alphabet)))
    (when (<= (bytevector-length (alphabet-table alphabet)) code #xffff)
      (set-alphabet-table! alphabet (class-table edges classes (min (* 2 code) #x10000))))
    (vector-ref classes (rank edges code))))

;; Tells type inference what it cannot find out, so that a loop needs no generic arithmetic.
(define-syntax assume-fixnums
  (syntax-rules ()
    ((_ value ...) (check-type 'regexp %fixnum? "an index" value ...))))

(define (as-fixnum value) (assume-fixnums value) value)

;; The first place from `at` whose character's class does not have `value` among the bytes. Class 0
;; must not, so it also stops at a character that is not in the table.
(define (skip-classes alphabet bytes value text at end)
  (assume-fixnums at end value)
  (check-type 'regexp string? "a string" text)
  (check-type 'regexp bytevector? "a bytevector" bytes)
  (let ((table (alphabet-table alphabet)))
    (let skip ((at at))
      (if (and (< at end)
               (= (bytevector-u8-ref bytes (class-in-table table (string-ref text at))) value))
          (skip (+ at 1))
          at))))
