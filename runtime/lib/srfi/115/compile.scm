;; Regexps, and the cache that makes it cheap to pass an SRE in place of one.

(define-record-type <regexp>
  (make-regexp sre private:entry group-count names marks alphabet prefix openers anchored? longest?
               refers-back? scanner finder whole)
  regexp?
  (sre regexp-sre)
  (private:entry regexp-entry)
  (group-count regexp-group-count)
  (names regexp-names)
  (marks regexp-marks)
  (alphabet regexp-alphabet)
  (prefix regexp-prefix)
  ;; For each class, whether a match can begin with it: `opens`, `opens-none`, or 0 if not known.
  (openers regexp-openers)
  (anchored? regexp-anchored?)
  ;; Does a search prefer the longest match, and not the first in Perl's order?
  (longest? regexp-longest?)
  (refers-back? regexp-refers-back?)
  ;; The automata that find a match's start, find its end, and test a whole text. Or else all #f.
  (scanner regexp-scanner)
  (finder regexp-finder)
  (whole regexp-whole))

(define (copy-sre sre)
  (cond ((pair? sre) (map copy-sre sre))
        ((string? sre) (string-copy sre))
        (else sre)))

(define (non-greedy? form) (and (eq? (car form) 'repeat) (not (list-ref form 3))))

(define (compile-sre who sre)
  (let*-values (((tree group-count names) (parse-sre who sre))
                ((entry marks) (build-graph who tree group-count names)))
    (let* ((alphabet (tree-alphabet tree))
           (refers-back? (has-kind? 'backref tree))
           (longest? (not (or refers-back? (has-form? non-greedy? tree))))
           (regular? (not (or refers-back? (has-kind? 'look tree))))
           (asserts? (has-kind? 'assert tree))
           (automaton (lambda (aim) (and regular? (new-dfa aim entry alphabet asserts?))))
           (whole (automaton 'longest)))
      (make-regexp (copy-sre sre) entry group-count names marks alphabet (literal-prefix entry)
                   (make-bytevector (alphabet-size alphabet) 0)
                   (begins-with-bos? entry) longest? refers-back?
                   (automaton 'scan) (if longest? whole (automaton 'first)) whole))))

;; Recent regexps, by the hash of their SREs. A full bucket drops its oldest.
(define-once (regexp-cache) (make-vector 61 '()))
(define bucket-size 8)

(define (cached-regexp who sre)
  (let* ((cache (regexp-cache))
         (index (modulo (%hash-equal sre) (vector-length cache)))
         (bucket (vector-ref cache index)))
    (let find ((rest bucket))
      (cond ((null? rest)
             (let ((bucket (cons (compile-sre who sre) bucket)))
               (when (> (length bucket) bucket-size)
                 (set-cdr! (list-tail bucket (- bucket-size 1)) '()))
               (vector-set! cache index bucket)
               (car bucket)))
            ((equal? sre (regexp-sre (car rest))) (car rest))
            (else (find (cdr rest)))))))

(define (as-regexp who re) (if (regexp? re) re (cached-regexp who re)))

(define (regexp re) (as-regexp 'regexp re))

(define-syntax rx
  (syntax-rules ()
    ((_ sre ...) (regexp (quasiquote (: sre ...))))))

(define (regexp->sre re) (copy-sre (regexp-sre (as-regexp 'regexp->sre re))))

(define (valid-sre? re)
  (guard (condition ((error-object? condition) #f))
    (regexp? (regexp re))))
