;; Finding a match, with whichever engine suits.

(define-record-type regexp-match
  (make-match private:searcher from to groups)
  regexp-match?
  (private:searcher match-searcher)
  (from match-from)
  (to match-to)
  ;; The vector of slots. Until a submatch is asked for, it is the trail, or #f if there is none.
  (groups match-groups set-match-groups!))

(define (match-regexp match) (searcher-regexp (match-searcher match)))
(define (match-text match) (searcher-text (match-searcher match)))

(define (match-slots match)
  (unless (vector? (match-groups match))
    (let* ((re (match-regexp match))
           (text (match-text match))
           (start (searcher-start (match-searcher match)))
           (end (searcher-end (match-searcher match)))
           (from (match-from match))
           (slots (make-vector (* 2 (+ (regexp-group-count re) 1)) #f))
           (trail (or (match-groups match)
                      (backtrack (new-searcher re text start end from) (regexp-entry re) from
                                 (match-to match))
                      ;; The text has been changed since it matched.
                      '())))
      (fill-slots! slots trail re text start end)
      (set-match-groups! match slots)))
  (match-groups match))

(define (match-whole re text start end)
  (let ((searcher (new-searcher re text start end start)))
    (if (regexp-whole re)
        (let-values (((to stopped) (run-dfa (regexp-whole re) text start start end)))
          (and (eqv? to end) (make-match searcher start end #f)))
        (let ((trail (backtrack searcher (regexp-entry re) start end)))
          (and trail (make-match searcher start end trail))))))

;; The first place from `from` at which the beginning of the pattern allows a match, or #f.
(define (next-candidate searcher from)
  (let* ((re (searcher-regexp searcher)) (prefix (regexp-prefix re)) (end (searcher-end searcher)))
    (cond ((> from end) #f)
          ((regexp-anchored? re) (and (= from (searcher-start searcher)) from))
          ((= (string-length prefix) 0) (next-opener re (searcher-text searcher) from end))
          (else (search-string (searcher-text searcher) from end prefix)))))

(define opens 1)
(define opens-none 2)

(define (next-opener re text from end)
  (let* ((alphabet (regexp-alphabet re))
         (openers (regexp-openers re))
         (at (skip-classes alphabet openers opens-none text from end)))
    (if (= at end)
        at
        (let* ((c (string-ref text at)) (class (class-of alphabet c)))
          (when (= (bytevector-u8-ref openers class) 0)
            (bytevector-u8-set! openers class
                                (if (could-go-on? alphabet (regexp-entry re) c) opens opens-none)))
          (if (= (bytevector-u8-ref openers class) opens) at (next-opener re text (+ at 1) end))))))

;; The leftmost match that begins at `from` or later, or #f.
(define (search searcher from)
  (if (searcher-by-dfa? searcher)
      (search-by-dfa searcher from)
      (search-by-backtracking searcher from)))

;; Tries each candidate in turn. If the first fails, and no prefix picks them out, one scan passes
;; over the text that has no match. The tries read some text again, as (: (* "a") "b") does in
;; "aaa...", and if that comes to cost too much then the backtracker, with its memo, takes over.
(define (search-by-dfa searcher from)
  (define re (searcher-regexp searcher))
  (define (run dfa from)
    (run-dfa dfa (searcher-text searcher) (searcher-start searcher) from (searcher-end searcher)))
  (let try ((from from)
            (scan? (and (not (regexp-anchored? re)) (= (string-length (regexp-prefix re)) 0))))
    (let ((from (next-candidate searcher from)))
      (and from
           (let-values (((to stopped) (run (regexp-finder re) from)))
             (unless (affordable? searcher (- stopped (or to from)) stopped)
               (set-searcher-by-dfa! searcher #f))
             (cond (to (make-match searcher from to #f))
                   ((not (searcher-by-dfa? searcher)) (search-by-backtracking searcher (+ from 1)))
                   ((and scan? (< from (searcher-end searcher)))
                    (let-values (((earliest stopped) (run (regexp-scanner re) (+ from 1))))
                      (and earliest (try earliest #f))))
                   (else (try (+ from 1) #f))))))))

;; The memo takes the splits along the last match for failures. Only those at its end can be met
;; again, unless a continuation has gone back to an earlier search.
(define (search-by-backtracking searcher from)
  (when (searcher-memo searcher)
    (if (< from (searcher-resume searcher))
        (set-searcher-memo! searcher #f)
        (forget-place! searcher from)))
  (let ((re (searcher-regexp searcher)))
    (let try ((from (next-candidate searcher from)))
      (and from
           (let ((trail (backtrack searcher (regexp-entry re) from #f)))
             (cond (trail (set-searcher-resume! searcher (cdar trail))
                          (make-match searcher from (cdar trail) trail))
                   (else (try (next-candidate searcher (+ from 1))))))))))

;; The match after `previous`, or the first if that is #f. An empty match does not count where
;; the previous one ended.
(define (next-match searcher previous)
  (define (search-after at) (and (< at (searcher-end searcher)) (search searcher (+ at 1))))
  (cond ((not previous) (search searcher (searcher-start searcher)))
        ((= (match-from previous) (match-to previous)) (search-after (match-to previous)))
        (else (let ((match (search searcher (match-to previous))))
                (if (and match (= (match-to match) (match-to previous)))
                    (search-after (match-to match))
                    match)))))
