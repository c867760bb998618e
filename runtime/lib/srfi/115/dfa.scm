;; A deterministic automaton whose states are made when a text first reaches them, after Russ Cox's
;; account of RE2. It has one of three aims:
;;
;;   longest   where the longest match from a given place ends
;;   first     where the match that Perl would choose from there ends
;;   scan      whether any match begins there or later, and a place before which none does
;;
;; A state is the nodes that wait for the next character, and what assertions can tell about the
;; last one. It is known by the offset of its row in one table, which has a column for each class.
;; Row 0 gives the first state, by the class of the character before the place. An entry is:
;;
;;   0         not known yet
;;   1, -1     stop; -1 if a match ends before this character
;;   +s, -s    go to state s; with a minus, note this place. A scan notes the places at which all
;;             earlier attempts die, and the others note where matches end.

(define-record-type dfa
  (make-dfa aim entry alphabet asserts? table states buckets count weight)
  dfa?
  (aim dfa-aim)
  (entry dfa-entry)
  (alphabet dfa-alphabet)
  (asserts? dfa-asserts?)
  (table dfa-table set-dfa-table!)
  ;; By row, (character-before node ...); and the rows by the hash of that list.
  (states dfa-states set-dfa-states!)
  (buckets dfa-buckets set-dfa-buckets!)
  (count dfa-count set-dfa-count!)
  ;; About how many words the states take.
  (weight dfa-weight set-dfa-weight!))

;; A heavier automaton forgets its states and starts again.
(define heaviest-dfa 500000)

(define (new-dfa aim entry alphabet asserts?)
  (let ((dfa (make-dfa aim entry alphabet asserts? '#() '#() '#() 0 0)))
    (forget-states! dfa)
    dfa))

(define (dfa-width dfa) (alphabet-size (dfa-alphabet dfa)))

(define (forget-states! dfa)
  (set-dfa-table! dfa (make-vector (dfa-width dfa) 0))
  (set-dfa-states! dfa (make-vector 1 '()))
  (set-dfa-buckets! dfa (make-vector 1 '()))
  (set-dfa-count! dfa 1)
  (set-dfa-weight! dfa 0))

(define (doubled items fill)
  (vector-append items (make-vector (vector-length items) fill)))

(define (bucket-of dfa state)
  (do ((nodes (cdr state) (cdr nodes))
       (hash 0 (remainder (+ (* hash 8191) (node-number (car nodes))) 1000000007)))
      ((null? nodes) (remainder hash (vector-length (dfa-buckets dfa))))))

(define (file-row! dfa row)
  (let ((buckets (dfa-buckets dfa)) (bucket (bucket-of dfa (vector-ref (dfa-states dfa) row))))
    (vector-set! buckets bucket (cons row (vector-ref buckets bucket)))))

(define (add-state! dfa state)
  (let ((row (dfa-count dfa)))
    (when (= row (vector-length (dfa-states dfa)))
      (set-dfa-table! dfa (doubled (dfa-table dfa) 0))
      (set-dfa-states! dfa (doubled (dfa-states dfa) '()))
      (set-dfa-buckets! dfa (make-vector (+ (* 2 row) 1) '()))
      (do ((old 1 (+ old 1))) ((>= old row)) (file-row! dfa old)))
    (vector-set! (dfa-states dfa) row state)
    (file-row! dfa row)
    (set-dfa-count! dfa (+ row 1))
    (set-dfa-weight! dfa (+ (dfa-weight dfa) 8 (dfa-width dfa) (* 2 (length state))))
    row))

(define (same-state? a b)
  (if (and (pair? a) (pair? b))
      (and (eqv? (car a) (car b)) (same-state? (cdr a) (cdr b)))
      (eq? a b)))

;; One character stands for all those that are alike to every assertion.
(define (typical-character c)
  (cond ((memv c '(#f #\newline #\return)) c)
        ((not (set-has? (word-set) c)) #\space)
        ((char<? c #\x80) #\a)
        (else #\xe9)))

(define (state-offset dfa before nodes)
  (let ((state (cons (and (dfa-asserts? dfa) (typical-character before)) nodes)))
    (let find ((rows (vector-ref (dfa-buckets dfa) (bucket-of dfa state))))
      (cond ((null? rows) (* (add-state! dfa state) (dfa-width dfa)))
            ((same-state? state (vector-ref (dfa-states dfa) (car rows)))
             (* (car rows) (dfa-width dfa)))
            (else (find (cdr rows)))))))

(define (first-state dfa before)
  (let* ((class (class-of (dfa-alphabet dfa) before))
         (known (vector-ref (dfa-table dfa) class)))
    (if (> known 0)
        known
        (let ((state (state-offset dfa before
                                   (if (eq? (dfa-aim dfa) 'scan) '() (list (dfa-entry dfa))))))
          (vector-set! (dfa-table dfa) class state)
          state))))

;; Works out the entry for a state and the character `c`, which is #f at the end of the text.
(define (learn-entry! dfa offset c)
  (let* ((state (vector-ref (dfa-states dfa) (quotient offset (dfa-width dfa))))
         (aim (dfa-aim dfa))
         (visit (list #f))
         (matched? #f))
    ;; Adds the nodes that wait after `c`, in order of preference, latest first.
    (define (follow node waiting)
      (cond ((or (eq? (node-visit node) visit) (and matched? (eq? aim 'first))) waiting)
            (else
             (set-node-visit! node visit)
             (case (node-kind node)
               ((take) (if (takes? node c) (cons (node-next node) waiting) waiting))
               ((split) (follow (node-other node) (follow (node-next node) waiting)))
               ((save) (follow (node-next node) waiting))
               ((assert) (if (assertion-holds? node (car state) c)
                             (follow (node-next node) waiting)
                             waiting))
               (else (set! matched? #t) waiting)))))
    (let* ((older (do ((nodes (cdr state) (cdr nodes)) (waiting '() (follow (car nodes) waiting)))
                      ((null? nodes) waiting)))
           (waiting (if (eq? aim 'scan) (follow (dfa-entry dfa) older) older))
           (full? (> (dfa-weight dfa) heaviest-dfa)))
      (when full? (forget-states! dfa))
      (let ((entry (if (or (not c) (if (eq? aim 'scan) matched? (null? waiting)))
                       (if matched? -1 1)
                       (* (state-offset dfa c (if (eq? aim 'first)
                                                  (reverse waiting)
                                                  (list-sort lower-node? waiting)))
                          (if (if (eq? aim 'scan) (null? older) matched?) -1 1)))))
        (unless full?
          (vector-set! (dfa-table dfa) (+ offset (class-of (dfa-alphabet dfa) c)) entry))
        entry))))

(define (lower-node? a b) (< (node-number a) (node-number b)))

;; Runs from `from`, in the span of the text from `start` to `end`. Gives the place that is the
;; automaton's aim, or #f, and also the place at which it stopped.
(define (run-dfa dfa text start from end)
  (define scan? (eq? (dfa-aim dfa) 'scan))
  (define (stop entry at noted)
    (values (cond ((< entry 0) (if scan? (max noted from) at))
                  (else (and (not scan?) (>= noted 0) noted)))
            at))
  (let resume ((at from)
               (state (first-state dfa (and (> from start) (string-ref text (- from 1)))))
               (noted -1))
    (let-values (((at state noted entry) (follow-table dfa text at end state noted)))
      (if (= entry 0)
          (let ((entry (entry-for dfa state (and (< at end) (string-ref text at)))))
            (if (<= -1 entry 1)
                (stop entry at noted)
                (resume (+ at 1) (abs entry) (if (< entry 0) at noted))))
          (stop entry at noted)))))

(define (entry-for dfa state c)
  (let ((entry (vector-ref (dfa-table dfa) (+ state (class-of (dfa-alphabet dfa) c)))))
    (if (= entry 0) (learn-entry! dfa state c) entry)))

;; The inner loop, which calls nothing. Its last value is the entry that stopped it, or else 0.
(define (follow-table dfa text at end state noted)
  (assume-fixnums at end state noted)
  (check-type 'regexp string? "a string" text)
  (let ((table (dfa-table dfa)) (classes (alphabet-table (dfa-alphabet dfa))))
    (let step ((at at) (state state) (noted noted))
      (if (< at end)
          (let ((class (class-in-table classes (string-ref text at))))
            (if (> class 0)
                (let ((entry (vector-ref table (+ state class))))
                  (assume-fixnums entry)
                  (cond ((> entry 1) (step (+ at 1) entry noted))
                        ((< entry -1) (step (+ at 1) (- entry) at))
                        (else (values at state noted entry))))
                (values at state noted 0)))
          (values at state noted 0)))))
