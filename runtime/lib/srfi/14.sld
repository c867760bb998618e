;; SRFI 14: character sets. They are immutable, so each procedure named with `!` is like its twin.
(define-library (srfi 14)
  (include-library-declarations "14/exports.scm")
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal char-sets)
          (schemeopt internal arguments) (schemeopt internal spans))
  (begin
    ;; Defines a procedure and its `!` twin. In the body, `who` is the name of the one called.
    (define-syntax define-twins
      (syntax-rules ()
        ((_ who (name name! formal ... . rest) body ...)
         (begin
           (define (name formal ... . rest) (let ((who 'name)) body ...))
           (define (name! formal ... . rest) (let ((who 'name!)) body ...))))))

    ;; The same for a constructor, which adds its set to a base. The `!` twin requires the base.
    (define-syntax define-constructors
      (syntax-rules ()
        ((_ who (name name! formal ...) body ...)
         (begin
           (define (construct who formal ... base)
             (checked-set who base)
             (unite base (let () body ...)))
           (define-optional (name formal ...) ((base char-set:empty))
             (construct 'name formal ... base))
           (define (name! formal ... base) (construct 'name! formal ... base))))))

    (define (checked-sets who sets)
      (for-each (lambda (set) (checked-set who set)) sets)
      sets)

    ;; Comparing.

    (define (holds-pairwise? holds? sets)
      (or (null? sets)
          (null? (cdr sets))
          (and (holds? (car sets) (cadr sets)) (holds-pairwise? holds? (cdr sets)))))

    (define (char-set= . sets) (holds-pairwise? set=? (checked-sets 'char-set= sets)))

    (define (char-set<= . sets)
      (holds-pairwise? (lambda (a b) (set-empty? (subtract a b))) (checked-sets 'char-set<= sets)))

    (define-optional (char-set-hash set) ((bound 0))
      (unless (and (exact-integer? bound) (>= bound 0))
        (%fail-type 'char-set-hash "a non-negative exact integer" bound))
      (let ((code (fold-ranges (lambda (low high code)
                                 (%hash-eqv (bitwise-xor code (+ (* low #x110000) high))))
                               0
                               (checked-set 'char-set-hash set))))
        (if (= bound 0) code (remainder code bound))))

    ;; Cursors. A cursor is the code of a member, or -1 at the end.

    (define (cursor-from set code)
      (let* ((edges (set-edges set)) (passed (rank edges code)))
        (cond ((odd? passed) code)
              ((< passed (vector-length edges)) (vector-ref edges passed))
              (else -1))))

    (define (checked-cursor who set cursor)
      (checked-set who set)
      (if (and (%fixnum? cursor) (odd? (rank (set-edges set) cursor)))
          cursor
          (%fail-type who "a cursor at a member of the set" cursor)))

    (define (char-set-cursor set) (cursor-from (checked-set 'char-set-cursor set) 0))
    (define (char-set-ref set cursor) (integer->char (checked-cursor 'char-set-ref set cursor)))

    (define (char-set-cursor-next set cursor)
      (cursor-from set (+ (checked-cursor 'char-set-cursor-next set cursor) 1)))

    (define (end-of-char-set? cursor)
      (if (%fixnum? cursor) (< cursor 0) (%fail-type 'end-of-char-set? "a cursor" cursor)))

    ;; Walking, in ascending order.

    (define (fold-members who kons seed set)
      (fold-ranges (lambda (low high seed)
                     (do ((code low (+ code 1))
                          (seed seed (kons (integer->char code) seed)))
                         ((>= code high) seed)))
                   seed
                   (checked-set who set)))

    (define (char-set-fold kons seed set)
      (check-procedures 'char-set-fold kons)
      (fold-members 'char-set-fold kons seed set))

    (define (char-set-for-each procedure set)
      (check-procedures 'char-set-for-each procedure)
      (fold-members 'char-set-for-each (lambda (c none) (procedure c) none) (%void) set))

    (define (char-set-map procedure set)
      (check-procedures 'char-set-map procedure)
      (let ((add-image (lambda (c images) (cons (procedure c) images))))
        (chars->set 'char-set-map (fold-members 'char-set-map add-image '() set))))

    (define (char-set-count accept? set)
      (check-procedures 'char-set-count accept?)
      (fold-members 'char-set-count (lambda (c count) (if (accept? c) (+ count 1) count)) 0 set))

    ;; The first answer that is `decisive?`, or else the last one. The last call is a tail call.
    (define (ask-members who ask decisive? if-empty set)
      (check-procedures who ask)
      (let ((first (cursor-from (checked-set who set) 0)))
        (if (< first 0)
            if-empty
            (let next ((code first))
              (let ((following (cursor-from set (+ code 1))))
                (if (< following 0)
                    (ask (integer->char code))
                    (let ((answer (ask (integer->char code))))
                      (if (decisive? answer) answer (next following)))))))))

    (define (char-set-every accept? set) (ask-members 'char-set-every accept? not #t set))
    (define (char-set-any accept? set) (ask-members 'char-set-any accept? values #f set))

    ;; Constructing.

    (define (char-set . chars) (chars->set 'char-set chars))
    (define (char-set-copy set) (edges->set (set-edges (checked-set 'char-set-copy set))))

    (define-constructors who (list->char-set list->char-set! chars)
      (check-list who chars)
      (chars->set who chars))

    (define-constructors who (string->char-set string->char-set! s)
      (chars->set who (string->list (checked-string who s))))

    (define-constructors who (char-set-filter char-set-filter! keep? set)
      (check-procedures who keep?)
      (chars->set who
                  (fold-members who (lambda (c kept) (if (keep? c) (cons c kept) kept)) '() set)))

    (define-constructors who (char-set-unfold char-set-unfold! stop? seed->char next seed)
      (check-procedures who stop? seed->char next)
      (let unfold ((seed seed) (chars '()))
        (if (stop? seed)
            (chars->set who chars)
            (let ((c (seed->char seed)))
              (unfold (next seed) (cons c chars))))))

    ;; Every assigned code has a character here, so there is never an error to ask for.
    (define (add-range who low high base)
      (unless (and (exact-integer? low) (exact-integer? high) (<= 0 low high))
        (%fail who "not a range of codes" low high))
      (unite (checked-set who base) (range-set low high)))

    (define-optional (ucs-range->char-set low high) ((error? #f) (base char-set:empty))
      (add-range 'ucs-range->char-set low high base))

    (define (ucs-range->char-set! low high error? base)
      (add-range 'ucs-range->char-set! low high base))

    (define (->char-set x)
      (cond ((char-set? x) x)
            ((char? x) (char-set x))
            ((string? x) (string->char-set x))
            ((procedure? x) (char-set-filter x char-set:full))
            (else (%fail-type '->char-set "a char-set, a character, a string or a predicate" x))))

    ;; Querying.

    (define (char-set->list set) (reverse (fold-members 'char-set->list cons '() set)))

    (define (char-set->string set)
      (%reversed-list->string (fold-members 'char-set->string cons '() set)))

    (define (char-set-size set)
      (checked-set 'char-set-size set)
      (fold-ranges (lambda (low high size) (+ size (- high low))) 0 set))

    (define (char-set-contains? set c)
      (set-has? (checked-set 'char-set-contains? set) (checked-char 'char-set-contains? c)))

    ;; Algebra.

    (define (combine-all who operation result sets)
      (if (null? sets)
          result
          (combine-all who operation (operation result (checked-set who (car sets))) (cdr sets))))

    (define-twins who (char-set-adjoin char-set-adjoin! set . chars)
      (unite (checked-set who set) (chars->set who chars)))

    (define-twins who (char-set-delete char-set-delete! set . chars)
      (subtract (checked-set who set) (chars->set who chars)))

    (define-twins who (char-set-complement char-set-complement! set)
      (subtract char-set:full (checked-set who set)))

    (define-twins who (char-set-union char-set-union! . sets)
      (unite-all (checked-sets who sets)))

    (define-twins who (char-set-intersection char-set-intersection! . sets)
      (combine-all who intersect char-set:full sets))

    (define-twins who (char-set-difference char-set-difference! set . sets)
      (combine-all who subtract (checked-set who set) sets))

    (define-twins who (char-set-xor char-set-xor! . sets)
      (combine-all who (lambda (a b) (unite (subtract a b) (subtract b a))) char-set:empty sets))

    (define-twins who (char-set-diff+intersection char-set-diff+intersection! set . sets)
      (checked-set who set)
      (let ((others (unite-all (checked-sets who sets))))
        (values (subtract set others) (intersect set others))))))
