;; A pattern's alphabet. Characters that no part of the pattern tells apart share a *class*, so that
;; a table needs only a column for each class. Class 0 stands for the edge of the text.

(define-record-type alphabet
  (make-alphabet size edges classes latin pages)
  alphabet?
  (size alphabet-size)
  ;; The edges of all the pattern's sets, and the class of the codes with each rank among them.
  (edges alphabet-edges)
  (classes alphabet-classes)
  ;; The classes of the first 256 codes, and of each later page of 256 that the text has used.
  (latin alphabet-latin)
  (pages alphabet-pages set-alphabet-pages!))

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
               (make-alphabet size edges numbers (page-of-classes edges numbers 0) #f))
              ((%fixnum? (car (vector-ref classes i)))
               (vector-set! numbers i (car (vector-ref classes i)))
               (number (+ i 1) size))
              (else (set-car! (vector-ref classes i) size)
                    (number i (+ size 1))))))))

(define (page-of-classes edges classes page)
  (let ((table (make-vector 256 0)))
    (do ((i 0 (+ i 1)))
        ((= i 256) table)
      (vector-set! table i (vector-ref classes (rank edges (+ (* 256 page) i)))))))

(define (class-beyond-latin alphabet code)
  (unless (alphabet-pages alphabet) (set-alphabet-pages! alphabet (make-vector #x1100 #f)))
  (let ((pages (alphabet-pages alphabet)) (page (quotient code 256)))
    (unless (vector-ref pages page)
      (vector-set! pages page
                   (page-of-classes (alphabet-edges alphabet) (alphabet-classes alphabet) page)))
    (vector-ref (vector-ref pages page) (remainder code 256))))

;; A macro, because it is in every inner loop. `latin` is the alphabet's, which a loop fetches once.
(define-syntax char-class
  (syntax-rules ()
    ((_ alphabet latin c)
     (let ((code (char->integer c)))
       (if (< code (vector-length latin))
           (vector-ref latin code)
           (class-beyond-latin alphabet code))))))

;; `c` is #f at the edge of the text.
(define (class-of alphabet c)
  (if c (char-class alphabet (alphabet-latin alphabet) c) edge-class))
