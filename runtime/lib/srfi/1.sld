;; SRFI 1, the list library, to Olin Shivers's specification.
;; What calls a procedure goes left to right, and has a clause of its own for one list.
(define-library (srfi 1)
  (export
   ;; These are R7RS's.
   cons list make-list list-copy pair? null? list-ref length append reverse map for-each
   member memq memv assoc assq assv set-car! set-cdr!
   car cdr caar cadr cdar cddr caaar caadr cadar caddr cdaar cdadr cddar cdddr
   caaaar caaadr caadar caaddr cadaar cadadr caddar cadddr
   cdaaar cdaadr cdadar cdaddr cddaar cddadr cdddar cddddr

   xcons cons* list-tabulate circular-list iota
   proper-list? circular-list? dotted-list? not-pair? null-list? list=
   first second third fourth fifth sixth seventh eighth ninth tenth car+cdr
   take drop take-right drop-right take! drop-right! split-at split-at! last last-pair
   length+ concatenate append! concatenate! reverse! append-reverse append-reverse!
   zip unzip1 unzip2 unzip3 unzip4 unzip5 count
   fold fold-right pair-fold pair-fold-right reduce reduce-right unfold unfold-right
   append-map append-map! map! map-in-order pair-for-each filter-map
   filter remove partition filter! remove! partition!
   find find-tail any every list-index take-while drop-while span break take-while! span! break!
   delete delete-duplicates delete! delete-duplicates!
   alist-cons alist-copy alist-delete alist-delete!
   lset<= lset= lset-adjoin lset-union lset-intersection lset-difference lset-xor
   lset-diff+intersection lset-union! lset-intersection! lset-difference! lset-xor!
   lset-diff+intersection!)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments))
  (begin
    ;;; Checks

    (define (fail-index who items index)
      (%fail who "index out of range" items index))

    (define (all-more? who lists)
      (or (null? lists)
          (and (more? who (car lists)) (all-more? who (cdr lists)))))

    (define (heads lists tail)
      (if (null? lists) tail (cons (caar lists) (heads (cdr lists) tail))))

    (define (tails lists)
      (if (null? lists) '() (cons (cdar lists) (tails (cdr lists)))))

    ;;; Constructors

    (define (xcons tail head) (cons head tail))

    (define (cons* head . more)
      (let build ((head head) (more more))
        (if (null? more) head (cons head (build (car more) (cdr more))))))

    (define (list-tabulate count make)
      (check-count 'list-tabulate count)
      (check-procedures 'list-tabulate make)
      (let build ((index 0))
        (if (< index count)
            (let ((item (make index)))
              (cons item (build (+ index 1))))
            '())))

    (define (circular-list . items)
      (let ((ring (list-copy items)))
        (when (pair? ring) (set-cdr! (last-pair ring) ring))
        ring))

    (define iota
      (case-lambda
        ((count) (iota count 0 1))
        ((count start) (iota count start 1))
        ((count start step)
         (check-count 'iota count)
         (unless (number? start) (%fail-type 'iota "a number" start))
         (unless (number? step) (%fail-type 'iota "a number" step))
         ;; Multiplying keeps rounding errors from adding up.
         (let build ((index (- count 1)) (items '()))
           (cond ((> index 0) (build (- index 1) (cons (+ start (* index step)) items)))
                 ((= index 0) (cons start items))
                 (else items))))))

    ;;; Predicates

    (define (proper-list? value) (list? value))

    (define (circular-list? value) (%circular-list? value))

    (define (dotted-list? value) (not (or (list? value) (%circular-list? value))))

    (define (not-pair? value) (not (pair? value)))

    (define (null-list? items) (not (more? 'null-list? items)))

    (define (all-neighbours? related? items)
      (or (null? items)
          (null? (cdr items))
          (and (related? (car items) (cadr items)) (all-neighbours? related? (cdr items)))))

    (define (list= same? . lists)
      (check-procedures 'list= same?)
      (for-each (lambda (items) (check-list 'list= items)) lists)
      (all-neighbours? (lambda (left right)
                         (and (= (length left) (length right)) (every same? left right) #t))
                       lists))

    ;;; Selectors

    (define (skip who items count)
      (check-count who count)
      (let walk ((rest items) (left count))
        (cond ((= left 0) rest)
              ((pair? rest) (walk (cdr rest) (- left 1)))
              (else (fail-index who items count)))))

    (define-syntax define-selector
      (syntax-rules ()
        ((_ name step ...)
         (define (name items)
           (define (checked rest)
             (if (pair? rest) rest (%fail 'name "the list is too short" items)))
           (let* ((rest (checked items))
                  (rest (checked (step rest))) ...)
             (car rest))))))

    (define-selector first)
    (define-selector second cdr)
    (define-selector third cdr cdr)
    (define-selector fourth cdr cdr cdr)
    (define-selector fifth cdr cdr cdr cdr)
    (define-selector sixth cdr cdr cdr cdr cdr)
    (define-selector seventh cdr cdr cdr cdr cdr cdr)
    (define-selector eighth cdr cdr cdr cdr cdr cdr cdr)
    (define-selector ninth cdr cdr cdr cdr cdr cdr cdr cdr)
    (define-selector tenth cdr cdr cdr cdr cdr cdr cdr cdr cdr)

    (define (car+cdr pair)
      (unless (pair? pair) (%fail-type 'car+cdr "a pair" pair))
      (values (car pair) (cdr pair)))

    (define (prefix who items count)
      (check-count who count)
      (let copy ((rest items) (left count))
        (cond ((= left 0) '())
              ((pair? rest) (cons (car rest) (copy (cdr rest) (- left 1))))
              (else (fail-index who items count)))))

    (define (prefix! who items count)
      (skip who items count)
      (cond ((= count 0) '())
            (else (set-cdr! (list-tail items (- count 1)) '())
                  items)))

    ;; How many pairs come before the last `count`.
    (define (count-before who items count)
      (check-finite who items)
      (let walk ((rest (skip who items count)) (before 0))
        (if (pair? rest) (walk (cdr rest) (+ before 1)) before)))

    (define (take items count) (prefix 'take items count))

    (define (take! items count) (prefix! 'take! items count))

    (define (drop items count) (skip 'drop items count))

    (define (take-right items count) (list-tail items (count-before 'take-right items count)))

    (define (drop-right items count) (take items (count-before 'drop-right items count)))

    (define (drop-right! items count) (take! items (count-before 'drop-right! items count)))

    (define (split-at items count)
      (let ((front (prefix 'split-at items count)))
        (values front (list-tail items count))))

    (define (split-at! items count)
      (let ((back (skip 'split-at! items count)))
        (values (take! items count) back)))

    (define (final-pair who items)
      (unless (pair? items) (%fail-type who "a pair" items))
      (check-finite who items)
      (let walk ((pair items))
        (if (pair? (cdr pair)) (walk (cdr pair)) pair)))

    (define (last-pair items) (final-pair 'last-pair items))

    (define (last items) (car (final-pair 'last items)))

    ;;; Length, joining, reversing and zipping

    (define (length+ items)
      (cond ((%circular-list? items) #f)
            (else (check-list 'length+ items)
                  (length items))))

    (define (concatenate lists)
      (check-list 'concatenate lists)
      (reduce-right append '() lists))

    (define (join! front back)
      (cond ((null? front) back)
            (else (set-cdr! (final-pair 'append! front) back)
                  front)))

    (define (concatenate! lists)
      (check-list 'concatenate! lists)
      (reduce-right join! '() lists))

    (define append!
      (case-lambda
        ((front back) (join! front back))
        (lists (concatenate! lists))))

    (define (append-reverse items tail) (%append-reverse items tail))

    (define (turn! who items tail)
      (check-list who items)
      (let turn ((rest items) (done tail))
        (if (pair? rest)
            (let ((next (cdr rest)))
              (set-cdr! rest done)
              (turn next rest))
            done)))

    (define (append-reverse! items tail) (turn! 'append-reverse! items tail))

    (define (reverse! items) (turn! 'reverse! items '()))

    (define zip
      (case-lambda
        ((left right) (map (lambda (a b) (list a b)) left right))
        ((items . more) (apply map list items more))))

    (define (unzip1 rows) (map first rows))

    (define (unzip2 rows) (values (map first rows) (map second rows)))

    (define (unzip3 rows) (values (map first rows) (map second rows) (map third rows)))

    (define (unzip4 rows)
      (values (map first rows) (map second rows) (map third rows) (map fourth rows)))

    (define (unzip5 rows)
      (values (map first rows) (map second rows) (map third rows) (map fourth rows)
              (map fifth rows)))

    ;;; Folds

    (define (fold-one who combine seed items)
      (if (more? who items)
          (fold-one who combine (combine (car items) seed) (cdr items))
          seed))

    (define (fold-right-one who combine seed items)
      (if (more? who items)
          (combine (car items) (fold-right-one who combine seed (cdr items)))
          seed))

    ;; These two give `combine` the list of the lists' current pairs.
    (define (fold-pairs who combine seed lists)
      (if (all-more? who lists)
          (let ((next (tails lists)))
            (fold-pairs who combine (combine lists seed) next))
          seed))

    (define (fold-pairs-right who combine seed lists)
      (if (all-more? who lists)
          (combine lists (fold-pairs-right who combine seed (tails lists)))
          seed))

    (define (on-heads combine)
      (lambda (pairs seed) (apply combine (heads pairs (list seed)))))

    (define (on-pairs combine)
      (lambda (pairs seed) (apply combine (append pairs (list seed)))))

    (define fold
      (case-lambda
        ((combine seed items)
         (check-procedures 'fold combine)
         (fold-one 'fold combine seed items))
        ((combine seed left right)
         (check-procedures 'fold combine)
         (let walk ((seed seed) (left left) (right right))
           (if (and (more? 'fold left) (more? 'fold right))
               (walk (combine (car left) (car right) seed) (cdr left) (cdr right))
               seed)))
        ((combine seed items . more)
         (check-procedures 'fold combine)
         (fold-pairs 'fold (on-heads combine) seed (cons items more)))))

    (define fold-right
      (case-lambda
        ((combine seed items)
         (check-procedures 'fold-right combine)
         (fold-right-one 'fold-right combine seed items))
        ((combine seed items . more)
         (check-procedures 'fold-right combine)
         (fold-pairs-right 'fold-right (on-heads combine) seed (cons items more)))))

    (define (pair-fold combine seed items . more)
      (check-procedures 'pair-fold combine)
      (fold-pairs 'pair-fold (on-pairs combine) seed (cons items more)))

    (define (pair-fold-right combine seed items . more)
      (check-procedures 'pair-fold-right combine)
      (fold-pairs-right 'pair-fold-right (on-pairs combine) seed (cons items more)))

    (define (pair-for-each visit items . more)
      (check-procedures 'pair-for-each visit)
      (fold-pairs 'pair-for-each (lambda (pairs seed) (apply visit pairs) seed) (%void)
                  (cons items more)))

    (define (reduce combine identity items)
      (check-procedures 'reduce combine)
      (if (more? 'reduce items) (fold-one 'reduce combine (car items) (cdr items)) identity))

    (define (reduce-right combine identity items)
      (check-procedures 'reduce-right combine)
      (if (more? 'reduce-right items)
          (let walk ((item (car items)) (rest (cdr items)))
            (if (more? 'reduce-right rest) (combine item (walk (car rest) (cdr rest))) item))
          identity))

    (define unfold
      (case-lambda
        ((stop? make next seed) (unfold stop? make next seed (lambda (seed) '())))
        ((stop? make next seed make-tail)
         (check-procedures 'unfold stop? make next make-tail)
         (let build ((seed seed))
           (if (stop? seed)
               (make-tail seed)
               (let ((item (make seed)))
                 (cons item (build (next seed)))))))))

    (define unfold-right
      (case-lambda
        ((stop? make next seed) (unfold-right stop? make next seed '()))
        ((stop? make next seed tail)
         (check-procedures 'unfold-right stop? make next)
         (let build ((seed seed) (items tail))
           (if (stop? seed)
               items
               (let ((item (make seed)))
                 (build (next seed) (cons item items))))))))

    ;; Defines `name` for one list by `body`. With more lists, it runs on their rows of elements.
    (define-syntax define-for-lists
      (syntax-rules ()
        ((_ (name f items) body ...)
         (define name
           (case-lambda
             ((f items) (check-procedures 'name f) body ...)
             ((f items . more)
              (check-procedures 'name f)
              (name (lambda (row) (apply f row)) (rows 'name (cons items more)))))))))

    (define (rows who lists)
      (when (every circular-list? lists) (%fail who "every list is circular"))
      (fold-pairs-right who (lambda (pairs rows) (cons (heads pairs '()) rows)) '() lists))

    (define-for-lists (count wanted? items)
      (fold-one 'count (lambda (item total) (if (wanted? item) (+ total 1) total)) 0 items))

    ;; As with `append`, the last result is not copied and need not be a list.
    (define-for-lists (append-map f items)
      (if (more? 'append-map items)
          (let walk ((items items))
            (let ((part (f (car items)))
                  (rest (cdr items)))
              (if (more? 'append-map rest) (append part (walk rest)) part)))
          '()))

    (define-for-lists (filter-map f items)
      (let walk ((items items))
        (if (more? 'filter-map items)
            (let ((result (f (car items))))
              (if result (cons result (walk (cdr items))) (walk (cdr items))))
            '())))

    (define (map! f items . more)
      (let store ((pair items) (results (apply map f items more)))
        (when (pair? results)
          (set-car! pair (car results))
          (store (cdr pair) (cdr results))))
      items)

    (define map-in-order map)

    ;;; Filtering

    (define (select who wanted? items)
      (cond ((not (more? who items)) '())
            ((wanted? (car items)) (cons (car items) (select who wanted? (cdr items))))
            (else (select who wanted? (cdr items)))))

    (define (filter wanted? items)
      (check-procedures 'filter wanted?)
      (select 'filter wanted? items))

    (define (remove unwanted? items)
      (check-procedures 'remove unwanted?)
      (select 'remove (lambda (item) (not (unwanted? item))) items))

    (define (partition wanted? items)
      (check-procedures 'partition wanted?)
      (let walk ((items items) (in '()) (out '()))
        (cond ((not (more? 'partition items)) (values (reverse in) (reverse out)))
              ((wanted? (car items)) (walk (cdr items) (cons (car items) in) out))
              (else (walk (cdr items) in (cons (car items) out))))))

    ;;; Searching

    (define (search who wanted? items)
      (and (more? who items)
           (if (wanted? (car items)) items (search who wanted? (cdr items)))))

    (define (find-tail wanted? items)
      (check-procedures 'find-tail wanted?)
      (search 'find-tail wanted? items))

    (define (find wanted? items)
      (check-procedures 'find wanted?)
      (let ((found (search 'find wanted? items)))
        (and found (car found))))

    ;; `connective` is `or` or `and`. The last call of the test is a tail call.
    (define-syntax define-quantifier
      (syntax-rules ()
        ((_ name connective)
         (define name
           (case-lambda
             ((test items)
              (check-procedures 'name test)
              (if (more? 'name items)
                  (let walk ((item (car items)) (rest (cdr items)))
                    (if (more? 'name rest)
                        (connective (test item) (walk (car rest) (cdr rest)))
                        (test item)))
                  (connective)))
             ((test items . more)
              (check-procedures 'name test)
              (if (all-more? 'name (cons items more))
                  (let walk ((lists (cons items more)))
                    (let ((row (heads lists '()))
                          (rest (tails lists)))
                      (if (all-more? 'name rest)
                          (connective (apply test row) (walk rest))
                          (apply test row))))
                  (connective))))))))

    (define-quantifier any or)
    (define-quantifier every and)

    (define list-index
      (case-lambda
        ((wanted? items)
         (check-procedures 'list-index wanted?)
         (let walk ((items items) (index 0))
           (and (more? 'list-index items)
                (if (wanted? (car items)) index (walk (cdr items) (+ index 1))))))
        ((wanted? items . more)
         (check-procedures 'list-index wanted?)
         (let walk ((lists (cons items more)) (index 0))
           (and (all-more? 'list-index lists)
                (if (apply wanted? (heads lists '())) index (walk (tails lists) (+ index 1))))))))

    (define (take-while wanted? items)
      (check-procedures 'take-while wanted?)
      (let walk ((items items))
        (if (and (more? 'take-while items) (wanted? (car items)))
            (cons (car items) (walk (cdr items)))
            '())))

    (define (drop-while wanted? items)
      (check-procedures 'drop-while wanted?)
      (or (search 'drop-while (lambda (item) (not (wanted? item))) items) '()))

    (define (split-while who wanted? items)
      (let walk ((items items) (front '()))
        (if (and (more? who items) (wanted? (car items)))
            (walk (cdr items) (cons (car items) front))
            (values (reverse front) items))))

    (define (span wanted? items)
      (check-procedures 'span wanted?)
      (split-while 'span wanted? items))

    (define (break stop? items)
      (check-procedures 'break stop?)
      (split-while 'break (lambda (item) (not (stop? item))) items))

    ;;; Deleting, and association lists

    (define delete
      (case-lambda
        ((key items) (delete key items equal?))
        ((key items same?)
         (check-procedures 'delete same?)
         (check-list 'delete items)
         (select 'delete (lambda (item) (not (same? key item))) items))))

    ;; Is there an item of which (same? item key) holds? `member` asks the other way round.
    (define (holds? who same? items key)
      (search who (lambda (item) (same? item key)) items))

    (define (adjoin who same? items key)
      (if (holds? who same? items key) items (cons key items)))

    (define delete-duplicates
      (case-lambda
        ((items) (delete-duplicates items equal?))
        ((items same?)
         (check-procedures 'delete-duplicates same?)
         (check-list 'delete-duplicates items)
         (reverse (fold (lambda (item kept) (adjoin 'delete-duplicates same? kept item))
                        '()
                        items)))))

    (define (alist-cons key value entries) (cons (cons key value) entries))

    (define (entry-key who entry)
      (if (pair? entry) (car entry) (%fail who "an entry is not a pair" entry)))

    (define (alist-copy entries)
      (check-list 'alist-copy entries)
      (map (lambda (entry) (if (pair? entry) (cons (car entry) (cdr entry)) entry)) entries))

    (define alist-delete
      (case-lambda
        ((key entries) (alist-delete key entries equal?))
        ((key entries same?)
         (check-procedures 'alist-delete same?)
         (check-list 'alist-delete entries)
         (remove (lambda (entry) (same? key (entry-key 'alist-delete entry))) entries))))

    ;;; Lists as sets. The first argument of `same?` always comes from the earlier list.

    (define (check-sets who same? sets)
      (check-procedures who same?)
      (for-each (lambda (set) (check-list who set)) sets))

    (define (subset? same? small large)
      (every (lambda (item) (and (member item large same?) #t)) small))

    (define (in-any? same? item sets)
      (any (lambda (set) (member item set same?)) sets))

    (define (lset<= same? . sets)
      (check-sets 'lset<= same? sets)
      (all-neighbours? (lambda (left right) (subset? same? left right)) sets))

    (define (lset= same? . sets)
      (check-sets 'lset= same? sets)
      (all-neighbours? (lambda (left right)
                         (and (subset? same? left right)
                              (subset? (lambda (later earlier) (same? earlier later)) right left)))
                       sets))

    (define (adjoin-all who same? set items)
      (fold (lambda (item set) (adjoin who same? set item)) set items))

    (define (lset-adjoin same? set . items)
      (check-sets 'lset-adjoin same? (list set))
      (adjoin-all 'lset-adjoin same? set items))

    (define (lset-union same? . sets)
      (check-sets 'lset-union same? sets)
      (fold (lambda (set union) (if (null? union) set (adjoin-all 'lset-union same? union set)))
            '()
            sets))

    (define (lset-intersection same? set . others)
      (check-sets 'lset-intersection same? (cons set others))
      (filter (lambda (item) (every (lambda (other) (member item other same?)) others)) set))

    (define (lset-difference same? set . others)
      (check-sets 'lset-difference same? (cons set others))
      (remove (lambda (item) (in-any? same? item others)) set))

    (define (lset-diff+intersection same? set . others)
      (check-sets 'lset-diff+intersection same? (cons set others))
      (partition (lambda (item) (not (in-any? same? item others))) set))

    (define (lset-xor same? . sets)
      (check-sets 'lset-xor same? sets)
      (reduce (lambda (later earlier)
                (append (remove (lambda (item) (member item later same?)) earlier)
                        (remove (lambda (item) (holds? 'lset-xor same? earlier item)) later)))
              '()
              sets))

    ;;; These may reuse their argument's pairs, and here they do not.

    (define append-map! append-map)
    (define filter! filter)
    (define remove! remove)
    (define partition! partition)
    (define take-while! take-while)
    (define span! span)
    (define break! break)
    (define delete! delete)
    (define delete-duplicates! delete-duplicates)
    (define alist-delete! alist-delete)
    (define lset-union! lset-union)
    (define lset-intersection! lset-intersection)
    (define lset-difference! lset-difference)
    (define lset-xor! lset-xor)
    (define lset-diff+intersection! lset-diff+intersection)))
