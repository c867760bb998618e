;; From the tree of a pattern to its tests.
;;
;; A node is a use of one of these macros that lacks its last three operands:
;;
;;     place   an expression with no effect, such as (car v), that gives the value to match
;;     yes     the code to run if it matches, which a node must use only once
;;     no      a short call to make if it does not

(define-syntax emit-tree
  (syntax-rules ()
    ((_ place yes no (tree ...) seen) (tree ... place yes no))))

;; Matches each tree against its own place.
(define-syntax emit-all
  (syntax-rules ()
    ((_ () yes no) yes)
    ((_ (((tree ...) place) . rest) yes no) (tree ... place (emit-all rest yes no) no))))

;; (with-temporaries (item ...) (k operand ...)) gives `k` a list with a new name for each item.
(define-syntax with-temporaries
  (syntax-rules ()
    ((_ () (k ...) name ...) (k ... (name ...)))
    ((_ (item . rest) k name ...) (with-temporaries rest k name ... temporary))))

;;; Simple patterns

(define-syntax emit-any
  (syntax-rules ()
    ((_ place yes no) yes)))

(define-syntax emit-bind
  (syntax-rules ()
    ((_ variable place yes no) (let ((variable place)) yes))))

(define-syntax emit-same
  (syntax-rules ()
    ((_ expression place yes no) (if (equal? place expression) yes no))))

(define-syntax emit-null
  (syntax-rules ()
    ((_ place yes no) (if (null? place) yes no))))

(define-syntax emit-pair
  (syntax-rules ()
    ((_ (head ...) (rest ...) place yes no)
     (let ((v place))
       (if (pair? v) (head ... (car v) (rest ... (cdr v) yes no) no) no)))))

(define-syntax emit-test
  (syntax-rules ()
    ((_ test trees place yes no) (if (test place) (emit-and trees place yes no) no))))

(define-syntax emit-apply
  (syntax-rules ()
    ((_ procedure (tree ...) place yes no) (let ((v (procedure place))) (tree ... v yes no)))))

(define-syntax emit-getter
  (syntax-rules ()
    ((_ (tree ...) place yes no) (let ((getter (lambda () place))) (tree ... getter yes no)))))

(define-syntax emit-setter
  (syntax-rules ()
    ((_ (tree ...) place yes no)
     (let ((setter (lambda (new) (match-store place new)))) (tree ... setter yes no)))))

(define-syntax match-store
  (syntax-rules (car cdr vector-ref %record-field)
    ((_ (car v) new) (set-car! v new))
    ((_ (cdr v) new) (set-cdr! v new))
    ((_ (vector-ref v index) new) (vector-set! v index new))
    ((_ (%record-field type v field) new) (%record-field type v field new))
    ((_ place new) (syntax-error "a set! pattern must be part of a pair, a vector or a record"))))

;;; And, or, not

(define-syntax emit-and
  (syntax-rules ()
    ((_ (tree ...) place yes no) (emit-all ((tree place) ...) yes no))))

;; A variable that the matching alternative does not bind is #f.
(define-syntax emit-or
  (syntax-rules ()
    ((_ (variable ...) trees place yes no)
     (let ((matched (%inner-lambda (variable ...) yes)) (variable #f) ...)
       (emit-alternatives trees place (matched variable ...) no)))))

(define-syntax emit-alternatives
  (syntax-rules ()
    ((_ () place yes no) no)
    ((_ ((tree ...) . rest) place yes no)
     (let ((next (%inner-lambda () (emit-alternatives rest place yes no))))
       (tree ... place yes (next))))))

(define-syntax emit-not
  (syntax-rules ()
    ((_ (tree ...) place yes no)
     (let ((differs (%inner-lambda () yes))) (tree ... place no (differs))))))

;;; Records

;; A field's position is written as a list with an item for each field before it.
(define-syntax emit-struct
  (syntax-rules ()
    ((_ type trees place yes no) (number-fields trees () () (emit-record type) trees place yes no))))

(define-syntax number-fields
  (syntax-rules ()
    ((_ () before fields (k ...) . operands) (k ... fields . operands))
    ((_ (tree . rest) before (field ...) . operands)
     (number-fields rest (#t . before) (field ... before) . operands))))

(define-syntax emit-record
  (syntax-rules ()
    ((_ type (field ...) (tree ...) place yes no)
     (let ((v place))
       (if (%record-field type v) (emit-all ((tree (%record-field type v field)) ...) yes no) no)))))

;;; Repetition

;; The number of pairs in a list that may be dotted, or #f if it is circular.
(define (pair-count items)
  (let count ((fast items) (slow items) (pairs 0))
    (cond ((not (pair? fast)) pairs)
          ((not (pair? (cdr fast))) (+ pairs 1))
          ((eq? (cddr fast) (cdr slow)) #f)
          (else (count (cddr fast) (cdr slow) (+ pairs 2))))))

;; How many of the `available` items a repetition takes, or #f if that is too few or too many.
(define (repetitions available needed-after least most)
  (and available
       (let ((count (- available needed-after)))
         (and (>= count 0) (>= count least) (or (not most) (<= count most)) count))))

;; The number of items that the patterns after a repetition need.
(define-syntax match-after-repetition
  (syntax-rules (emit-pair emit-repeat)
    ((_ (emit-pair head rest)) (+ 1 (match-after-repetition rest)))
    ((_ (emit-repeat . parts)) (syntax-error "a list in a pattern may have only one repetition"))
    ((_ tail) 0)))

(define-syntax emit-repeat
  (syntax-rules (emit-any emit-bind emit-null)
    ;; (x ...) and (_ ...) need no loop.
    ((_ 0 #f (emit-bind x) variables ((result ...)) (emit-null) place yes no)
     (let ((v place)) (if (list? v) (result ... v yes no) no)))
    ((_ 0 #f (emit-any) () () (emit-null) place yes no) (if (list? place) yes no))
    ;; Nor need a repetition that takes all the rest be counted.
    ((_ 0 #f item variables results (emit-null) place yes no)
     (let ((v place))
       (with-temporaries variables
         (emit-loop (list? v) ((items v (cdr items))) (pair? items) (car items)
                    item variables results yes no))))
    ((_ least most item variables results (rest ...) place yes no)
     (let* ((v place)
            (count (repetitions (pair-count v) (match-after-repetition (rest ...)) least most)))
       (with-temporaries variables
         (emit-loop count ((items v (cdr items)) (left count (- left 1))) (> left 0) (car items)
                    item variables results (rest ... items yes no) no))))))

;; If the value `fits?`, matches `item` against `place` for as long as there are `more?`. The
;; cursors are stepped as in `do`.
(define-syntax emit-loop
  (syntax-rules ()
    ((_ fits? ((cursor start step) ...) more? place
        (item ...) (variable ...) (result ...) yes no (found ...))
     (if fits?
         (let repeat ((cursor start) ... (found '()) ...)
           (if more?
               (item ... place (repeat step ... (cons variable found) ...) no)
               (emit-all ((result (reversed found)) ...) yes no)))
         no))))

;; Unlike `reverse`, it need not look for a circle or a dotted end.
(define (reversed items)
  (do ((items items (cdr items)) (done '() (cons (car items) done)))
      ((not (pair? items)) done)))

;;; Vectors, whose items were parsed as a list

(define-syntax emit-vector
  (syntax-rules ()
    ((_ items place yes no)
     (let ((v place))
       (if (and (vector? v) (length-fits? items (vector-length v))) (emit-items items v 0 yes no) no)))))

(define-syntax length-fits?
  (syntax-rules (emit-pair emit-null)
    ((_ (emit-pair head rest) length one ...) (length-fits? rest length one ... 1))
    ((_ (emit-null) length one ...) (= length (+ one ...)))
    ((_ rest length one ...) (>= length (+ one ...)))))

(define-syntax emit-items
  (syntax-rules (emit-pair emit-null emit-repeat)
    ((_ (emit-null) v index yes no) yes)
    ((_ (emit-pair (head ...) rest) v index yes no)
     (head ... (vector-ref v index) (let ((next (+ index 1))) (emit-items rest v next yes no)) no))
    ((_ (emit-repeat least most item variables results rest) v index yes no)
     (let ((count (repetitions (- (vector-length v) index) (match-after-repetition rest) least most)))
       (with-temporaries variables
         (emit-loop count ((i index (+ i 1))) (< i (+ index count)) (vector-ref v i)
                    item variables results (emit-items rest v i yes no) no))))
    ;; The p of `#(a ,@p).
    ((_ (tree ...) v index yes no) (let ((rest (vector->list v index))) (tree ... rest yes no)))))

;;; Searching a tree

;; Tries `goal` on a node. Failing that, if the node is a list whose head matches `step`, it
;; searches each of the other items in turn. `back` goes on with the search above this node.
(define-syntax emit-search
  (syntax-rules ()
    ((_ goal step variables results place yes no)
     (with-temporaries variables (emit-search goal step variables results place yes no)))
    ((_ (goal ...) (step ...) (variable ...) (result ...) place yes no (found ...))
     (let search ((node place) (back (%inner-lambda () no)) (found '()) ...)
       (let ((descend
              (%inner-lambda ()
                (if (pair? node)
                    (step ... (car node)
                          (let each ((items (cdr node)))
                            (if (pair? items)
                                (search (car items)
                                        (%inner-lambda () (each (cdr items)))
                                        (cons variable found) ...)
                                (back)))
                          (back))
                    (back)))))
         (goal ... node (emit-all ((result (reversed found)) ...) yes no) (descend)))))))
