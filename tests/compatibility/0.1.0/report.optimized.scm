(import (schemeopt syntax) (schemeopt primitives))

(define point (%record-type point (x y) (0)))
(define constant "a list")
(define box (%record-type box () ()))
(define current 0)
(define items (read))
(define points (map (lambda (n) (%record point n (- n))) items))
(define (point-x record) (%record-ref record point 0 'point-x))
(define (point-y record) (%record-ref record point 1 'point-y))

(define (select who wanted? items)
  (if (or (pair? items) (if (null? items) #f (%fail-type who constant items)))
      (if (wanted? (car items))
          (cons (car items) (select who wanted? (cdr items)))
          (select who wanted? (cdr items)))
      '()))

(define (point? record) (%record? record point))

(define area
  (case-lambda ((side) (area side side)) ((width height) (* width height))))

(define depth
  (case-lambda
    (() current)
    ((request new) (if (eq? request 'set!) (set! current new) new))))

(define (fold-one who combine seed items)
  (if (or (pair? items) (if (null? items) #f (%fail-type who constant items)))
      (fold-one who combine (combine (car items) seed) (cdr items))
      seed))

(%record-set! (car points) point 0 'set-point-x! 10)

(let ((values (list (map point-x points)
                    (map point-y (select 'filter point? points)))))
  (for-each (lambda (value) (write value) (write-char #\space)) values)
  (newline))

(let ((values (list (apply area items) (vector-map area (list->vector items)))))
  (for-each (lambda (value) (write value) (write-char #\space)) values)
  (newline))

(let ((values (list (%parameterize
                     (list depth)
                     (list (car items))
                     (lambda () current))
                    current)))
  (for-each (lambda (value) (write value) (write-char #\space)) values)
  (newline))

(let ((values (list (%guard (lambda () (error "no" (cadr items)))
                            (lambda (e)
                              (and (error-object? e)
                                   (lambda () (error-object-irritants e))))))))
  (for-each (lambda (value) (write value) (write-char #\space)) values)
  (newline))

(let ((values (list (force (%delay (lambda () (fold-one 'fold + 0 items))))
                    (call/cc (lambda (k) (for-each k items))))))
  (for-each (lambda (value) (write value) (write-char #\space)) values)
  (newline))

(call-with-values
 (lambda () (floor/ (cadr items) (car items)))
 (lambda (quotient rest)
   (let ((values (list quotient
                       rest
                       (append items "end")
                       (let ((t (car items)))
                         (if (memv t '(3 4)) 'small 'large)))))
     (for-each (lambda (value) (write value) (write-char #\space)) values)
     (newline))))

(let ((values (list ((cdr (let ((box (%new-record-type box)))
                            (letrec ((make-box (lambda () (%record box))))
                              (letrec ((box? (lambda (record)
                                               (%record? record box))))
                                (cons make-box box?)))))
                     ((car (let ((box (%new-record-type box)))
                             (letrec ((make-box (lambda () (%record box))))
                               (letrec ((box? (lambda (record)
                                                (%record? record box))))
                                 (cons make-box box?)))))))
                    (%guard (lambda ()
                              (let ((b-ready #f))
                                (unless b-ready (%uninitialized 'b))
                                (set! b-ready #t)
                                1))
                            (lambda (e) (lambda () 'early))))))
  (for-each (lambda (value) (write value) (write-char #\space)) values)
  (newline))
