;; The procedures on lists that SRFI 1 lacks, or spells otherwise.
(define-library (schemeopt internal extras lists)
  (export fold-left reduce-left list-head sublist except-last-pair (rename except-last-pair butlast)
          (rename except-last-pair but-last) flatten remq remv delq delv memp list-search-positive
          (rename every andmap) (rename every for-all) (rename any ormap) (rename any exists)
          (rename remove remp) (rename cons* list*)
          (rename list-tabulate make-initialized-list) (rename list-tabulate build-list))
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments)
          (only (srfi 1) every any remove cons* list-tabulate))
  (begin
    (define (fold-one who combine total items)
      (let walk ((total total) (rest items))
        (if (more? who rest) (walk (combine total (car rest)) (cdr rest)) total)))

    (define fold-left
      (case-lambda
        ((combine start items)
         (check-procedures 'fold-left combine)
         (fold-one 'fold-left combine start items))
        ((combine start items . others)
         (check-procedures 'fold-left combine)
         (let walk ((total start) (lists (cons items others)))
           (if (every (lambda (rest) (more? 'fold-left rest)) lists)
               (walk (apply combine total (map car lists)) (map cdr lists))
               total)))))

    (define (reduce-left combine if-empty items)
      (check-procedures 'reduce-left combine)
      (if (more? 'reduce-left items)
          (fold-one 'reduce-left combine (car items) (cdr items))
          if-empty))

    (define (copy-range who items start end)
      (check-count who start)
      (check-count who end)
      (when (> start end) (%fail who "the start is after the end" start end))
      (let walk ((rest items) (index 0))
        (cond ((= index end) '())
              ((not (more? who rest)) (%fail who "the list is too short" items end))
              ((< index start) (walk (cdr rest) (+ index 1)))
              (else (cons (car rest) (walk (cdr rest) (+ index 1)))))))

    (define (list-head items count) (copy-range 'list-head items 0 count))
    (define (sublist items start end) (copy-range 'sublist items start end))

    (define (except-last-pair items)
      (check-type 'except-last-pair pair? "a pair" items)
      (check-finite 'except-last-pair items)
      (let walk ((rest items))
        (if (pair? (cdr rest)) (cons (car rest) (walk (cdr rest))) '())))

    (define (flatten tree)
      (let walk ((tree tree) (after '()))
        (cond ((null? tree) after)
              ((pair? tree)
               (check-finite 'flatten tree)
               (let each ((rest tree))
                 (if (pair? rest) (walk (car rest) (each (cdr rest))) (walk rest after))))
              (else (cons tree after)))))

    ;;; Searching and removing

    (define (first-tail who wanted? items)
      (check-procedures who wanted?)
      (let walk ((rest items))
        (and (more? who rest) (if (wanted? (car rest)) rest (walk (cdr rest))))))

    (define (memp wanted? items) (first-tail 'memp wanted? items))

    (define (list-search-positive items wanted?)
      (let ((tail (first-tail 'list-search-positive wanted? items)))
        (and tail (car tail))))

    (define-syntax define-removers
      (syntax-rules ()
        ((_ (name same?) ...)
         (begin
           (define (name item items)
             (check-list 'name items)
             (remove (lambda (other) (same? item other)) items))
           ...))))

    (define-removers (remq eq?) (remv eqv?) (delq eq?) (delv eqv?))))
