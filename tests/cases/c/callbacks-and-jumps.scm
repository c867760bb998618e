;; Callbacks that allocate, nest, raise and escape. The sanitizers and the collector's stress run this.
(import (scheme base) (scheme write) (srfi 4) (schemeopt c))
(c-declare (include "stdlib.h" "stdio.h")
  "void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
   void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));
   typedef struct { long quot, rem; } ldiv_t;
   ldiv_t ldiv(long, long);
   int snprintf(char *, size_t, const char *, ...);")

(define (item pointer) (c-ref (c-cast "double *" pointer) 0))
(define (by compare) (lambda (a b) (compare (item a) (item b))))
(define (ascending a b) (make-vector 50 a) (cond ((< a b) -1) ((> a b) 1) (else 0)))
(define (sorted compare . items)
  (let ((numbers (list->f64vector items)))
    (qsort numbers (length items) 8 (by compare))
    numbers))
(define (show value) (write value) (newline))

(show (sorted (lambda (a b) (ascending (f64vector-ref (sorted ascending 9. a) 0) b)) 3. 1. 2.))
(show (call/cc (lambda (k) (sorted (lambda (a b) (sorted (lambda (a b) (k 'out)) a b)) 2. 1.))))
(show (guard (e ((string? e) e)) (sorted (lambda (a b) (raise "up")) 2. 1.)))
(show (guard (e ((error-object? e) 'refused)) (sorted (lambda (a b) 'no-integer) 2. 1.)))
(let ((found (bsearch (f64vector 2.) (sorted ascending 3. 2. 1.) 3 8 (by ascending))))
  (make-list 1000 0)
  (show (item found)))
(let ((result (ldiv 17 5)) (text (c-new "char" 32)))
  (snprintf text 32 "%ld %.1f %s" (c-ref result "quot") 0.5 "end")
  (show (list (c-ref result "rem") (c-cast "char *" text))))
