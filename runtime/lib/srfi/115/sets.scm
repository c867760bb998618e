;; What SREs take from Unicode: the named sets, the variants of a letter, and grapheme clusters.

;; Defines a procedure whose body is evaluated once, at the first call.
(define-syntax define-once
  (syntax-rules ()
    ((_ (name) body ...)
     (begin
       (define value #f)
       (define (name)
         (unless value (set! value (let () body ...)))
         value)))))

(define (string->set s) (codes->set (map char->integer (string->list s))))
(define (unicode-set edges) (intersect char-set:full (edges->set edges)))

(define-once (word-set) (unite char-set:letter+digit (string->set "_")))

(define (graphic-set)
  (unite char-set:letter+digit (unite char-set:punctuation char-set:symbol)))

;; The set with this name, or #f.
(define (named-set name fold? ascii?)
  (let ((set (case name
               ((any) char-set:full)
               ((nonl) (subtract char-set:full (string->set "\r\n")))
               ((ascii) char-set:ascii)
               ((lower-case lower) (if fold? char-set:cased char-set:lower-case))
               ((upper-case upper) (if fold? char-set:cased char-set:upper-case))
               ((title-case title) char-set:title-case)
               ((alphabetic alpha) char-set:letter)
               ((numeric num digit) char-set:digit)
               ((alphanumeric alphanum alnum) char-set:letter+digit)
               ((punctuation punct) char-set:punctuation)
               ((symbol) char-set:symbol)
               ((graphic graph) (graphic-set))
               ((whitespace white space)
                (if ascii? (string->set " \t\n\xc;\r") char-set:whitespace))
               ((printing print) (unite (graphic-set) (named-set 'space #f ascii?)))
               ((control cntrl) (if ascii? (range-set 0 32) (unicode-set other-edges)))
               ((hex-digit xdigit) char-set:hex-digit)
               (else #f))))
    (if (and set ascii?) (intersect set char-set:ascii) set)))

;; Each code that folds to another, paired with that one.
(define (foldings set)
  (fold-ranges (lambda (low high pairs)
                 (do ((code low (+ code 1))
                      (pairs pairs
                             (let ((folded (char->integer (char-foldcase (integer->char code)))))
                               (if (= folded code) pairs (cons (cons code folded) pairs)))))
                     ((>= code high) pairs)))
               '()
               set))

(define-once (unicode-foldings) (foldings char-set:cased))
(define-once (ascii-foldings) (foldings char-set:ascii))

;; Adds what the members fold to, and then all else that folds to those.
(define (with-case-variants set ascii?)
  (define (add set from to)
    (do ((pairs (if ascii? (ascii-foldings) (unicode-foldings)) (cdr pairs))
         (codes '() (if (odd? (rank (set-edges set) (from (car pairs))))
                        (cons (to (car pairs)) codes)
                        codes)))
        ((null? pairs) (unite set (codes->set codes)))))
  (add (add set car cdr) cdr car))

;; An SRE for a character that belongs to the cluster before it, by the rules of Unicode's UAX 29.
(define-once (cluster-continuation)
  (let* ((control (unite (unicode-set control-edges) (string->set "\r\n")))
         (extend (unicode-set extend-edges))
         (picture (unicode-set pictographic-edges))
         (joiner (integer->char #x200d))
         (region (range-set #x1f1e6 #x1f200))
         ;; Hangul's leading consonants, vowels and trailing consonants, and its syllables.
         (l (edges->set '#(#x1100 #x1160 #xa960 #xa97d)))
         (v (edges->set '#(#x1160 #x11a8 #xd7b0 #xd7c7)))
         (t (edges->set '#(#x11a8 #x1200 #xd7cb #xd7fc)))
         (syllable (range-set #xac00 #xd7a4))
         (lv (do ((code #xac00 (+ code 28)) (codes '() (cons code codes)))
                 ((>= code #xd7a4) (codes->set codes)))))
    `(or (: (look-behind #\return) #\newline)
         (: (look-behind (~ ,control)) (or ,extend ,joiner ,(unicode-set spacing-mark-edges)))
         (: (look-behind ,(unicode-set prepend-edges)) (~ ,control))
         (: (look-behind ,l) (or ,l ,v ,syllable))
         (: (look-behind (or ,lv ,v)) ,v)
         (: (look-behind (or ,syllable ,v ,t)) ,t)
         (: (look-behind ,picture (* ,extend) ,joiner) ,picture)
         (: (look-behind (neg-look-behind ,region) (* ,region ,region) ,region) ,region))))

(define (char-set->sre set)
  ;; A range never spans the surrogates, so both of its ends are characters.
  (cons '/ (reverse (fold-ranges (lambda (low high ranges)
                                   (cons (string (integer->char low) (integer->char (- high 1)))
                                         ranges))
                                 '()
                                 (checked-set 'char-set->sre set)))))
