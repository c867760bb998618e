;; The list procedures that call a procedure. Each public name only picks a loop, so that it is
;; inlined and a program links just the loops that it uses.
(define-library (schemeopt internal lists)
  (export $append $assoc $for-each $map $member)
  (import (schemeopt primitives) (schemeopt syntax))
  (begin
    (define-syntax check-procedure
      (syntax-rules ()
        ((_ who value) (unless (procedure? value) (%fail-type who "a procedure" value)))))

    ;; A walk stops at the first list to run out, which must have ended properly.
    (define-syntax check-ends
      (syntax-rules ()
        ((_ who rest ...)
         (begin (unless (or (null? rest) (pair? rest)) (%fail-type who "a list" rest)) ...))))

    (define ($append . lists)
      (if (null? lists)
          '()
          (let join ((first (car lists)) (more (cdr lists)))
            (if (null? more)
                first
                (append first (join (car more) (cdr more)))))))

    ;; The cars of some lists, or #f if one has run out.
    (define (heads who lists)
      (cond ((null? lists) '())
            ((pair? (car lists))
             (let ((others (heads who (cdr lists))))
               (and others (cons (caar lists) others))))
            (else
             (check-ends who (car lists))
             (heads who (cdr lists))
             #f)))

    (define (tails lists)
      (if (null? lists) '() (cons (cdar lists) (tails (cdr lists)))))

    ;; Nothing is mutated, so a continuation may re-enter `f` without harm to an earlier result.
    (define (map-one f items)
      (cond ((pair? items)
             (let ((first (f (car items))))
               (cons first (map-one f (cdr items)))))
            ((null? items) '())
            (else (%fail-type 'map "a list" items))))

    (define (map-two f left right)
      (if (and (pair? left) (pair? right))
          (let ((first (f (car left) (car right))))
            (cons first (map-two f (cdr left) (cdr right))))
          (begin (check-ends 'map left right) '())))

    (define (map-three f left middle right)
      (if (and (pair? left) (pair? middle) (pair? right))
          (let ((first (f (car left) (car middle) (car right))))
            (cons first (map-three f (cdr left) (cdr middle) (cdr right))))
          (begin (check-ends 'map left middle right) '())))

    (define (map-many f lists)
      (let ((arguments (heads 'map lists)))
        (if arguments
            (let ((first (apply f arguments)))
              (cons first (map-many f (tails lists))))
            '())))

    (define $map
      (case-lambda
        ((f items) (check-procedure 'map f) (map-one f items))
        ((f left right) (check-procedure 'map f) (map-two f left right))
        ((f left middle right) (check-procedure 'map f) (map-three f left middle right))
        ((f items . more) (check-procedure 'map f) (map-many f (cons items more)))))

    (define (for-each-one f items)
      (cond ((pair? items)
             (f (car items))
             (for-each-one f (cdr items)))
            ((not (null? items)) (%fail-type 'for-each "a list" items))))

    (define (for-each-two f left right)
      (cond ((and (pair? left) (pair? right))
             (f (car left) (car right))
             (for-each-two f (cdr left) (cdr right)))
            (else (check-ends 'for-each left right))))

    (define (for-each-three f left middle right)
      (cond ((and (pair? left) (pair? middle) (pair? right))
             (f (car left) (car middle) (car right))
             (for-each-three f (cdr left) (cdr middle) (cdr right)))
            (else (check-ends 'for-each left middle right))))

    (define (for-each-many f lists)
      (let ((arguments (heads 'for-each lists)))
        (when arguments
          (apply f arguments)
          (for-each-many f (tails lists)))))

    (define $for-each
      (case-lambda
        ((f items) (check-procedure 'for-each f) (for-each-one f items))
        ((f left right) (check-procedure 'for-each f) (for-each-two f left right))
        ((f left middle right) (check-procedure 'for-each f) (for-each-three f left middle right))
        ((f items . more) (check-procedure 'for-each f) (for-each-many f (cons items more)))))

    ;; The first pair of `items` whose car passes the test. `behind` goes at half speed, and so
    ;; meets `rest` only in a circular list.
    (define-syntax find-pair
      (syntax-rules ()
        ((_ who (item items) test)
         (let search ((rest items) (behind items) (step? #f))
           (cond ((null? rest) #f)
                 ((not (pair? rest)) (%fail-type who "a list" items))
                 ((let ((item (car rest))) test) rest)
                 ((eq? (cdr rest) behind) (%fail who "the list is circular" items))
                 (else (search (cdr rest) (if step? (cdr behind) behind) (not step?))))))))

    (define (member-by key items same?)
      (check-procedure 'member same?)
      (find-pair 'member (item items) (same? key item)))

    (define $member
      (case-lambda
        ((key items) (%member key items))
        ((key items same?) (member-by key items same?))))

    (define (assoc-by key entries same?)
      (check-procedure 'assoc same?)
      (let ((found (find-pair 'assoc (entry entries)
                              (if (pair? entry)
                                  (same? key (car entry))
                                  (%fail 'assoc "an entry is not a pair" entry)))))
        (and found (car found))))

    (define $assoc
      (case-lambda
        ((key entries) (%assoc key entries))
        ((key entries same?) (assoc-by key entries same?))))))
