;; Runs a small Prolog, with unification and success continuations, on permutations and Peano sums.
(import (scheme base) (scheme read) (scheme write))

(define-record-type variable (make-variable binding) variable? (binding binding bind!))

(define unbound (list 'unbound))
(define trail '())

(define (resolve term)
  (if (and (variable? term) (not (eq? (binding term) unbound)))
      (resolve (binding term))
      term))

(define (unify a b)
  (let ((a (resolve a)) (b (resolve b)))
    (cond ((eqv? a b) #t)
          ((variable? a) (bind! a b) (set! trail (cons a trail)) #t)
          ((variable? b) (unify b a))
          (else (and (pair? a) (pair? b) (unify (car a) (car b)) (unify (cdr a) (cdr b)))))))

(define (undo! mark)
  (unless (eq? trail mark)
    (bind! (car trail) unbound)
    (set! trail (cdr trail))
    (undo! mark)))

;; In a rule, a character stands for a variable.
(define (instantiate rule)
  (let ((variables '()))
    (let copy ((term rule))
      (cond ((pair? term) (let ((head (copy (car term)))) (cons head (copy (cdr term)))))
            ((not (char? term)) term)
            ((assv term variables) => cdr)
            (else (let ((new (make-variable unbound)))
                    (set! variables (cons (cons term new) variables))
                    new))))))

(define rules
  '((pick ((pick #\x (#\x . #\t) #\t))
          ((pick #\x (#\h . #\t) (#\h . #\r)) (pick #\x #\t #\r)))
    (permute ((permute () ()))
             ((permute #\l (#\x . #\p)) (pick #\x #\l #\r) (permute #\r #\p)))
    (plus ((plus 0 #\y #\y))
          ((plus (s #\x) #\y (s #\z)) (plus #\x #\y #\z)))))

(define (prove goals succeed)
  (if (null? goals)
      (succeed)
      (let ((goal (car goals)) (mark trail))
        (for-each (lambda (rule)
                    (let ((fresh (instantiate rule)))
                      (when (unify goal (car fresh))
                        (prove (cdr fresh) (lambda () (prove (cdr goals) succeed))))
                      (undo! mark)))
                  (cdr (assq (car goal) rules))))))

(define (count-solutions . goals)
  (let ((count 0))
    (prove (instantiate goals) (lambda () (set! count (+ count 1))))
    count))

(define (peano n) (if (zero? n) 0 (list 's (peano (- n 1)))))
(define (countdown n) (if (zero? n) '() (cons n (countdown (- n 1)))))

(define (main)
  (let* ((items (read))
         (sum (read)))
    (write (list (count-solutions `(permute ,(countdown items) #\p))
                 (count-solutions `(plus #\a #\b ,(peano sum)) '(plus #\c #\d #\a))))
    (newline)))

(main)
