;; The graph of a pattern. Each node goes on to `next`, and some have another way, `other`.
;;
;;   kind      datum                      what it does
;;   take      a character or a char-set  consumes a character
;;   split     its choices, see below     tries `next`, and then `other`
;;   save      a slot                     notes the place: group n has slots 2n and 2n + 1
;;   assert    (name word-set)            tests the characters on either side
;;   look      (wanted? body has-group?)  tests whether the graph `body` matches here
;;   backref   (groups fold? ascii?)      consumes a group's text, or goes to `other` if it is empty
;;   accept                               ends the pattern, or the body of a look
;;
;; Every cycle consumes a character.

(define-record-type node
  (make-node number kind side datum next other mark visit)
  node?
  (number node-number)
  (kind node-kind)
  ;; `ahead` or `behind` in the body of a look, and else #f. A look behind runs backwards.
  (side node-side)
  (datum node-datum set-node-datum!)
  (next node-next set-node-next!)
  (other node-other set-node-other!)
  ;; Which mark of the backtracker's memo is this split's, or #f if it needs none.
  (mark node-mark)
  ;; For a traversal to record that it has been here.
  (visit node-visit set-node-visit!))

;; Repetitions are written out, so a short SRE can ask for a huge graph.
(define largest-graph 1000000)

;; Gives the first node, and the number of marks.
(define (build-graph who tree group-count names)
  (define size 0)
  (define marks 0)

  (define (grow!)
    (set! size (+ size 1))
    (when (> size largest-graph) (%fail who "the SRE is too large, with its repetitions")))

  (define (new kind side datum next other marked?)
    (grow!)
    (when marked? (set! marks (+ marks 1)))
    (make-node size kind side datum next other (and marked? (- marks 1)) #f))

  (define (step kind side datum next) (new kind side datum next #f #f))

  (define (build tree side next)
    (if (one-character? tree)
        (step 'take side tree next)
        (let ((parts (cdr tree)))
          (case (car tree)
            ((seq) (do ((parts (if (eq? side 'behind) parts (reverse parts)) (cdr parts))
                        (next next (build (car parts) side next)))
                       ((null? parts) (grow!) next)))
            ;; Only the first split of the chain needs a mark: the others are reached through it.
            ((or) (let chain ((parts parts) (first? #t))
                    (let ((first (build (car parts) side next)))
                      (if (null? (cdr parts))
                          first
                          (new 'split side #f first (chain (cdr parts) #f) first?)))))
            ((repeat) (build-repeat (car parts) (cadr parts) (list-ref parts 2) (list-ref parts 3)
                                    side next))
            ((group) (let ((slot (* 2 (car parts))))
                       (step 'save side slot
                             (build (cadr parts) side (step 'save side (+ slot 1) next)))))
            ((assert) (step 'assert side parts next))
            ((look) (let ((way (car parts)) (body (list-ref parts 2)))
                      (step 'look side
                            (list (cadr parts) (build body way (step 'accept way #f #f))
                                  (has-kind? 'group body))
                            next)))
            (else (let ((groups (groups-of (car parts) group-count names)))
                    (when (or (null? groups) (eqv? (car parts) 0))
                      (%fail who "the SRE refers back to no submatch" (car parts)))
                    (new 'backref side (cons groups (cdr parts)) next next #f)))))))

  (define (build-repeat least most greedy? tree side exit)
    (define (join! split again)
      (set-node-next! split (if greedy? again exit))
      (set-node-other! split (if greedy? exit again))
      split)
    (define (required count next)
      (if (= count 0) next (required (- count 1) (build tree side next))))
    (if most
        (do ((count (- most least) (- count 1))
             (next exit (join! (new 'split side #f #f #f #t) (build tree side next))))
            ((= count 0) (grow!) (required least next)))
        (let* ((loop (new 'split side #f #f #f #t))
               (body (build tree side loop)))
          (join! loop (leaving-if-empty body loop exit))
          (if (= least 0) loop (required (- least 1) body)))))

  ;; A round that consumes nothing leaves its loop, as in Perl. So this copies the paths from
  ;; `node` that reach `loop` without consuming, and leads them to `exit`.
  (define (leaving-if-empty node loop exit)
    (cond ((eq? node loop) exit)
          ((or (not node) (eq? (node-kind node) 'take)) node)
          ((and (node-visit node) (eq? (car (node-visit node)) loop)) (cdr (node-visit node)))
          (else (let* ((next (if (eq? (node-kind node) 'backref)
                                 (node-next node)
                                 (leaving-if-empty (node-next node) loop exit)))
                       (other (leaving-if-empty (node-other node) loop exit))
                       (copy (if (and (eq? next (node-next node)) (eq? other (node-other node)))
                                 node
                                 (new (node-kind node) (node-side node) (node-datum node) next other
                                      (eq? (node-kind node) 'split)))))
                  (set-node-visit! node (cons loop copy))
                  copy))))

  (let ((entry (build tree #f (step 'accept #f #f #f))))
    (values entry marks)))

(define (takes? node c)
  (let ((wanted (node-datum node)))
    (if (char? wanted) (eqv? wanted c) (and c (set-has? wanted c)))))

;; Each of the characters is #f at the edge of the text.
(define (assertion-holds? node before after)
  (define (word? c) (and c (set-has? (cadr (node-datum node)) c)))
  (define (line-edge? c)
    (and (memv c '(#f #\newline #\return))
         (not (and (eqv? before #\return) (eqv? after #\newline)))))
  (case (car (node-datum node))
    ((bos) (not before))
    ((eos) (not after))
    ((bol) (line-edge? before))
    ((eol) (line-edge? after))
    ((bow) (and (word? after) (not (word? before))))
    ((eow) (and (word? before) (not (word? after))))
    (else (eq? (word? before) (word? after)))))

;; The text with which every match begins.
(define (literal-prefix entry)
  (let follow ((node entry) (chars '()))
    (cond ((memq (node-kind node) '(save assert look)) (follow (node-next node) chars))
          ((char? (node-datum node)) (follow (node-next node) (cons (node-datum node) chars)))
          (else (%reversed-list->string chars)))))

(define (begins-with-bos? node)
  (case (node-kind node)
    ((save) (begins-with-bos? (node-next node)))
    ((assert) (eq? (car (node-datum node)) 'bos))
    (else #f)))
