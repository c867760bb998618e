;; The procedures that search, and those that take a match apart.

(define (searcher-for who re text start end)
  (new-searcher (as-regexp who re) text start end start))

(define-on-spans (regexp-matches re text) ((text start end))
  (match-whole (as-regexp 'regexp-matches re) text start end))

(define-on-spans (regexp-matches? re text) ((text start end))
  (and (match-whole (as-regexp 'regexp-matches? re) text start end) #t))

(define-on-spans (regexp-search re text) ((text start end))
  (search (searcher-for 'regexp-search re text start end) start))

;; Submatches.

(define (checked-match who match)
  (if (regexp-match? match) match (%fail-type who "a regexp match" match)))

;; The start and the end of a submatch, or #f twice.
(define (submatch-span who match field)
  (checked-match who match)
  (if (eqv? field 0)
      (values (match-from match) (match-to match))
      (let* ((re (match-regexp match))
             (groups (groups-of field (regexp-group-count re) (regexp-names re)))
             (slots (match-slots match)))
        (when (null? groups) (%fail who "no such submatch" field))
        (let first ((groups groups))
          (let ((opened (vector-ref slots (* 2 (car groups))))
                (closed (vector-ref slots (+ (* 2 (car groups)) 1))))
            ;; A look behind closes its groups at their left.
            (cond ((and opened closed) (values (min opened closed) (max opened closed)))
                  ((null? (cdr groups)) (values #f #f))
                  (else (first (cdr groups)))))))))

(define (submatch-text who match field)
  (let-values (((from to) (submatch-span who match field)))
    (and from (substring (match-text match) from to))))

(define (regexp-match-submatch match field) (submatch-text 'regexp-match-submatch match field))

(define (regexp-match-submatch-start match field)
  (let-values (((from to) (submatch-span 'regexp-match-submatch-start match field))) from))

(define (regexp-match-submatch-end match field)
  (let-values (((from to) (submatch-span 'regexp-match-submatch-end match field))) to))

(define (regexp-match-count match)
  (regexp-group-count (match-regexp (checked-match 'regexp-match-count match))))

(define (regexp-match->list match)
  (do ((field (regexp-match-count (checked-match 'regexp-match->list match)) (- field 1))
       (texts '() (cons (regexp-match-submatch match field) texts)))
      ((< field 0) texts)))

;; All the matches.

;; Calls (kons after match seed) on each match, or each one that is not empty, and then
;; (finish after seed). `after` is the end of the match that `kons` was given before.
(define (fold-matches searcher empty-too? kons seed finish)
  (let next ((match (next-match searcher #f)) (after (searcher-start searcher)) (seed seed))
    (cond ((not match) (finish after seed))
          ((or empty-too? (< (match-from match) (match-to match)))
           (let ((seed (kons after match seed)))
             (next (next-match searcher match) (match-to match) seed)))
          (else (next (next-match searcher match) after seed)))))

(define (matched-text match) (substring (match-text match) (match-from match) (match-to match)))
(define (text-before match after) (substring (match-text match) after (match-from match)))

(define-on-spans (regexp-fold re kons seed text)
                 ((finish (lambda (after match text seed) seed)) (text start end))
  (check-procedures 'regexp-fold kons finish)
  (fold-matches (searcher-for 'regexp-fold re text start end) #t
                (lambda (after match seed) (kons after match text seed))
                seed
                (lambda (after seed) (finish after #f text seed))))

(define-on-spans (regexp-extract re text) ((text start end))
  (fold-matches (searcher-for 'regexp-extract re text start end) #f
                (lambda (after match texts) (cons (matched-text match) texts))
                '()
                (lambda (after texts) (reverse texts))))

(define-on-spans (regexp-split re text) ((text start end))
  (fold-matches (searcher-for 'regexp-split re text start end) #f
                (lambda (after match texts) (cons (text-before match after) texts))
                '()
                (lambda (after texts) (reverse (cons (substring text after end) texts)))))

(define-on-spans (regexp-partition re text) ((text start end))
  (fold-matches (searcher-for 'regexp-partition re text start end) #f
                (lambda (after match texts)
                  (cons (matched-text match) (cons (text-before match after) texts)))
                '()
                (lambda (after texts)
                  (reverse (if (and (= after end) (pair? texts))
                               texts
                               (cons (substring text after end) texts))))))

;; Replacing.

(define (check-substitution who re substitution)
  (for-each (lambda (part)
              (cond ((or (string? part) (procedure? part) (memq part '(pre post))))
                    ((not (or (symbol? part) (exact-integer? part)))
                     (%fail-type who "a string, a submatch, a procedure or a list of them" part))
                    ((null? (groups-of part (regexp-group-count re) (regexp-names re)))
                     (%fail who "no such submatch" part))))
            (if (list? substitution) substitution (list substitution))))

(define (substitute who substitution match)
  (let ((searcher (match-searcher match)))
    (cond ((string? substitution) substitution)
          ((procedure? substitution) (checked-string who (substitution match)))
          ((eq? substitution 'pre) (text-before match (searcher-start searcher)))
          ((eq? substitution 'post)
           (substring (match-text match) (match-to match) (searcher-end searcher)))
          ((list? substitution)
           (%string-concatenate (map (lambda (part) (substitute who part match)) substitution)))
          (else (or (submatch-text who match substitution) "")))))

(define (replacing-searcher who re text substitution start end)
  (let ((end (or end (checked-length who text))))
    (check-span who text start end)
    (let ((searcher (searcher-for who re text start end)))
      (check-substitution who (searcher-regexp searcher) substitution)
      searcher)))

(define-optional (regexp-replace re text substitution) ((start 0) (end #f) (count 0))
  (check-count 'regexp-replace count)
  (let* ((searcher (replacing-searcher 'regexp-replace re text substitution start end))
         (end (searcher-end searcher)))
    (let next ((match (next-match searcher #f)) (count count))
      (cond ((not match) (substring text start end))
            ((> count 0) (next (next-match searcher match) (- count 1)))
            (else (string-append (text-before match start)
                                 (substitute 'regexp-replace substitution match)
                                 (substring text (match-to match) end)))))))

(define-optional (regexp-replace-all re text substitution) ((start 0) (end #f))
  (let ((searcher (replacing-searcher 'regexp-replace-all re text substitution start end)))
    (fold-matches searcher #t
                  (lambda (after match texts)
                    (cons (substitute 'regexp-replace-all substitution match)
                          (cons (text-before match after) texts)))
                  '()
                  (lambda (after texts)
                    (%string-concatenate
                     (reverse (cons (substring text after (searcher-end searcher)) texts)))))))
