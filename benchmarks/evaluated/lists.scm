;; Merge sort and symbolic differentiation: allocation, closures and the library's procedures.
(define (sorted items less?)
  (define (join a b)
    (cond ((null? a) b)
          ((null? b) a)
          ((less? (car b) (car a)) (cons (car b) (join a (cdr b))))
          (else (cons (car a) (join (cdr a) b)))))
  (define (pass runs)
    (if (or (null? runs) (null? (cdr runs)))
        runs
        (cons (join (car runs) (cadr runs)) (pass (cddr runs)))))
  (let loop ((runs (map list items)))
    (if (null? (cdr runs)) (car runs) (loop (pass runs)))))

(define (numbers count seed)
  (if (= count 0) '() (cons seed (numbers (- count 1) (modulo (* seed 75) 65537)))))

(define (derive form)
  (if (pair? form)
      (case (car form)
        ((+ -) (cons (car form) (map derive (cdr form))))
        (else `(+ (* ,(derive (cadr form)) ,(caddr form)) (* ,(cadr form) ,(derive (caddr form))))))
      (if (eq? form 'x) 1 0)))

(define (repeat count thunk) (if (= count 1) (thunk) (begin (thunk) (repeat (- count 1) thunk))))
(write (repeat 100 (lambda () (car (sorted (numbers 2000 1) (lambda (a b) (> a b)))))))
(write (repeat 100000 (lambda () (derive '(+ (* 3 (* x x)) (- (* a x) 5))))))
