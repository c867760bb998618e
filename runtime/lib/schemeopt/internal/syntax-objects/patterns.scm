;;; Matching patterns and filling templates, which an expander has compiled to data.
;;
;; Both work on a vector of slots, one for each pattern variable. The slot of a variable under an
;; ellipsis holds a list of matches.
;;
;;   pattern  = slot | () | (pattern . pattern) | #(constant datum) | #(vector pattern)
;;            | #(literal index)
;;            | #(repeat element first-slot end-slot items-after rest)
;;   template = slot | () | (template . template) | #(constant datum) | #(vector template)
;;            | #(repeat items ((source-slot . target-slot) ...) rest)

;; The filled slots, or #f. A literal's index is into `literals`, a vector of identifiers.
(define ($%match-syntax form pattern slot-count literals)
  (let ((slots (make-vector slot-count #f)))
    (define (match form pattern)
      (cond ((pair? pattern)
             (and (pair? form) (match (car form) (car pattern)) (match (cdr form) (cdr pattern))))
            ((null? pattern) (null? form))
            ((vector? pattern) (match-special form pattern (vector-ref pattern 1)))
            (else (vector-set! slots pattern form) #t)))

    (define (match-special form pattern operand)
      (case (vector-ref pattern 0)
        ((constant) (equal? form operand))
        ((vector) (and (vector? form) (match (vector->list form) operand)))
        ((literal)
         (and ($%identifier? form)
              ((same-binding-hook current-hooks) form (vector-ref literals operand))))
        (else (match-repeat form operand (vector-ref pattern 2) (vector-ref pattern 3)
                            (- (count-pairs form) (vector-ref pattern 4)) (vector-ref pattern 5)))))

    ;; Each round leaves a row of matches in the element's slots. In the end a slot gets its column.
    (define (match-repeat form element first end count rest)
      (let loop ((form form) (count count) (rows '()))
        (cond ((> count 0)
               (and (match (car form) element)
                    (loop (cdr form) (- count 1) (cons (vector-copy slots first end) rows))))
              (else
               (do ((slot first (+ slot 1))) ((= slot end))
                 (vector-set! slots slot (column rows (- slot first))))
               (match form rest)))))

    (and (match form pattern) slots)))

(define (count-pairs form)
  (do ((form form (cdr form)) (count 0 (+ count 1))) ((not (pair? form)) count)))

(define (column reversed-rows index)
  (do ((rows reversed-rows (cdr rows)) (items '() (cons (vector-ref (car rows) index) items)))
      ((null? rows) items)))

;; Each round of a repeat moves the next match from every source slot to its target, and builds
;; `items`, which gives a list to splice in.
(define ($%fill-template template slots)
  (define (fill template)
    (cond ((pair? template)
           (let ((first (fill (car template)))) (cons first (fill (cdr template)))))
          ((null? template) '())
          ((vector? template)
           (let ((operand (vector-ref template 1)))
             (case (vector-ref template 0)
               ((constant) operand)
               ((vector) (list->vector (fill operand)))
               (else (fill-repeat operand (vector-ref template 2) (vector-ref template 3))))))
          (else (vector-ref slots template))))

  (define (fill-repeat items drivers rest)
    (let ((sources (map (lambda (driver) (vector-ref slots (car driver))) drivers)))
      (for-each (lambda (source)
                  (unless (list? source)
                    (%fail-type 'unsyntax-splicing "a list" ($%syntax->datum source)))
                  (unless (= (length source) (length (car sources)))
                    (%fail 'syntax "one ellipsis repeats lists of different lengths"
                           ($%syntax->datum (car sources)) ($%syntax->datum source))))
                sources)
      (let loop ((sources sources))
        (if (null? (car sources))
            (fill rest)
            (begin
              (for-each (lambda (driver source) (vector-set! slots (cdr driver) (car source)))
                        drivers sources)
              (let ((these (fill items)))
                (append these (loop (map cdr sources)))))))))

  (fill template))
