;; It leaves as many kinds of form and of internal primitive in `optimize`'s output as it can.
(import (scheme base) (scheme case-lambda) (scheme lazy) (scheme read) (scheme write) (srfi 1))

(define-record-type point (make-point x y) point? (x point-x set-point-x!) (y point-y))
(define depth (make-parameter 0))
(define items (read))

(define (show . values)
  (for-each (lambda (value) (write value) (write-char #\space)) values)
  (newline))

(define area
  (case-lambda
    ((side) (area side side))
    ((width height) (* width height))))

(define (fresh-type)
  (define-record-type box (make-box) box?)
  (cons make-box box?))

(define points (map (lambda (n) (make-point n (- n))) items))
(set-point-x! (car points) 10)
(show (map point-x points) (map point-y (filter point? points)))
(show (apply area items) (vector-map area (list->vector items)))
(show (parameterize ((depth (car items))) (depth)) (depth))
(show (guard (e ((error-object? e) (error-object-irritants e))) (error "no" (cadr items))))
(show (force (delay (fold + 0 items))) (call/cc (lambda (k) (for-each k items))))
(let-values (((quotient rest) (floor/ (cadr items) (car items))))
  (show quotient rest `(,@items . "end") (case (car items) ((3 4) 'small) (else 'large))))
(show ((cdr (fresh-type)) ((car (fresh-type)))) (guard (e (#t 'early)) (letrec ((a b) (b 1)) a)))
