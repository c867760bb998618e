;; Convex hulls, for examples/hull.py. A point is a vector #(x y), which Python sees as a tuple.
(define-library (geometry)
  (export convex-hull area integrate scale!)
  (import (scheme base) (srfi 4) (srfi 132))
  (begin
    (define (x point) (vector-ref point 0))
    (define (y point) (vector-ref point 1))

    (define (point<? a b)
      (or (< (x a) (x b))
          (and (= (x a) (x b)) (< (y a) (y b)))))

    ;; Twice the signed area of a triangle: positive if it turns left.
    (define (turn a b c)
      (- (* (- (x b) (x a)) (- (y c) (y a)))
         (* (- (y b) (y a)) (- (x c) (x a)))))

    (define (half-hull points)
      (let loop ((points points) (chain '()))
        (cond ((null? points) (reverse (cdr chain)))
              ((and (pair? chain)
                    (pair? (cdr chain))
                    (<= (turn (cadr chain) (car chain) (car points)) 0))
               (loop points (cdr chain)))
              (else (loop (cdr points) (cons (car points) chain))))))

    ;; Andrew's monotone chain. The corners come counterclockwise.
    (define (convex-hull points)
      (when (< (length points) 3)
        (error "a hull needs three points" points))
      (let ((sorted (list-sort point<? points)))
        (append (half-hull sorted) (half-hull (reverse sorted)))))

    (define (area corners)
      (let loop ((rest (cdr corners)) (twice 0))
        (if (null? (cdr rest))
            (/ twice 2)
            (loop (cdr rest) (+ twice (turn (car corners) (car rest) (cadr rest)))))))

    ;; The midpoint rule.
    (define (integrate f from to steps)
      (let ((width (/ (- to from) steps)))
        (do ((step 0 (+ step 1))
             (sum 0 (+ sum (f (+ from (* width (+ step 1/2)))))))
            ((= step steps) (* sum width)))))

    (define (scale! numbers factor)
      (do ((i 0 (+ i 1))) ((= i (f64vector-length numbers)))
        (f64vector-set! numbers i (* factor (f64vector-ref numbers i)))))))
