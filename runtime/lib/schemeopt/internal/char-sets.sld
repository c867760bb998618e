;; Sets of characters, which SRFIs 13, 14 and 115 share.
;;
;; A set is immutable. Its *edges* are an ascending vector of the codes at which membership changes,
;; so #(48 58 97 103) is 0-9 and a-f. No set holds a surrogate, and so equal sets have equal edges.
(define-library (schemeopt internal char-sets)
  (export edges->set char-set? set-edges checked-set set-has? rank fold-ranges
          range-set codes->set chars->set set-empty? set=? unite unite-all intersect subtract
          char-set:empty char-set:full char-set:ascii char-set:lower-case
          char-set:upper-case char-set:title-case char-set:cased char-set:letter char-set:digit
          char-set:letter+digit char-set:graphic char-set:printing char-set:whitespace
          char-set:iso-control char-set:punctuation char-set:symbol char-set:hex-digit
          char-set:blank)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal spans)
          (schemeopt internal unicode))
  (begin
    (define-record-type char-set
      (make-set private:edges table recent)
      char-set?
      (private:edges set-edges)
      ;; A byte for each code below `table-size`, or #f until the set is first asked about one.
      (table set-table set-set-table!)
      ;; The rank that was found last. Text in one script tends to stay in one range.
      (recent set-recent set-set-recent!))

    (define table-size 256)

    ;; A macro, so that the optimizer sees that it can drop an unused set.
    (define-syntax edges->set
      (syntax-rules () ((_ edges) (make-set edges #f 0))))

    (define (checked-set who set)
      (if (char-set? set) set (%fail-type who "a char-set" set)))

    ;; How many of the edges are at most `code`. It is odd for the codes in the set.
    (define (rank edges code)
      (let search ((low 0) (high (vector-length edges)))
        (if (= low high)
            low
            (let ((middle (quotient (+ low high) 2)))
              (if (<= (vector-ref edges middle) code)
                  (search (+ middle 1) high)
                  (search low middle))))))

    (define (set-has? set c)
      (let ((code (char->integer c)) (table (set-table set)))
        (if (and table (< code table-size))
            (= (bytevector-u8-ref table code) 1)
            (set-has-slowly? set code))))

    (define (set-has-slowly? set code)
      (when (< code table-size)
        (let ((table (make-bytevector table-size 0)))
          (fold-ranges (lambda (low high none)
                         (do ((code low (+ code 1)))
                             ((>= code (min high table-size)))
                           (bytevector-u8-set! table code 1)))
                       #f
                       set)
          (set-set-table! set table)))
      (let ((edges (set-edges set)) (recent (set-recent set)))
        (unless (and (or (= recent 0) (<= (vector-ref edges (- recent 1)) code))
                     (or (= recent (vector-length edges)) (< code (vector-ref edges recent))))
          (set-set-recent! set (rank edges code)))
        (odd? (set-recent set))))

    ;; Calls (kons low high seed) on each half-open range of codes, in ascending order.
    (define (fold-ranges kons seed set)
      (let ((edges (set-edges set)))
        (do ((i 0 (+ i 2))
             (seed seed (kons (vector-ref edges i) (vector-ref edges (+ i 1)) seed)))
            ((>= i (vector-length edges)) seed))))

    (define (set-empty? set) (= (vector-length (set-edges set)) 0))
    (define (set=? a b) (equal? (set-edges a) (set-edges b)))

    ;; The set of the characters for which (keep? in-a? in-b?) holds. It must not for two #f.
    (define (combine keep? a b)
      (define (edge-at edges i)
        (if (< i (vector-length edges)) (vector-ref edges i) beyond))
      (define beyond #x110001)
      (let merge ((i 0) (j 0) (inside? #f) (edges '()))
        (let* ((from-a (edge-at (set-edges a) i))
               (from-b (edge-at (set-edges b) j))
               (edge (min from-a from-b)))
          (if (= edge beyond)
              (edges->set (list->vector (reverse edges)))
              (let* ((i (if (= from-a edge) (+ i 1) i))
                     (j (if (= from-b edge) (+ j 1) j))
                     (kept? (keep? (odd? i) (odd? j))))
                (merge i j kept? (if (eq? kept? inside?) edges (cons edge edges))))))))

    (define (unite a b) (combine (lambda (a b) (or a b)) a b))
    (define (intersect a b) (combine (lambda (a b) (and a b)) a b))
    (define (subtract a b) (combine (lambda (a b) (and a (not b))) a b))

    ;; Unites neighbours, round by round, so that many small sets take O(n log n) time.
    (define (unite-all sets)
      (cond ((null? sets) char-set:empty)
            ((null? (cdr sets)) (car sets))
            (else (let pair ((sets sets) (united '()))
                    (if (and (pair? sets) (pair? (cdr sets)))
                        (pair (cddr sets) (cons (unite (car sets) (cadr sets)) united))
                        (unite-all (append sets united)))))))

    ;; The characters whose codes are in the half-open range.
    (define (range-set low high)
      (if (< low (min high #x110000))
          (intersect char-set:full (edges->set (vector low (min high #x110000))))
          char-set:empty))

    ;; Each run of neighbouring codes, rising or falling, becomes one range before they are united.
    (define (codes->set codes)
      (let next-run ((codes codes) (runs '()))
        (if (null? codes)
            (unite-all runs)
            (let extend ((low (car codes)) (high (+ (car codes) 1)) (codes (cdr codes)))
              (if (and (pair? codes) (<= (- low 1) (car codes) high))
                  (extend (min low (car codes)) (max high (+ (car codes) 1)) (cdr codes))
                  (next-run codes (cons (edges->set (vector low high)) runs)))))))

    ;; A text repeats few characters, so this first drops most of the repeats.
    (define (chars->set who chars)
      (let ((seen (make-vector 128 #f)))
        (let gather ((chars chars) (codes '()))
          (if (null? chars)
              (codes->set codes)
              (let* ((code (char->integer (checked-char who (car chars))))
                     (repeated? (eqv? code (vector-ref seen (remainder code 128)))))
                (vector-set! seen (remainder code 128) code)
                (gather (cdr chars) (if repeated? codes (cons code codes))))))))

    (define char-set:empty (edges->set '#()))
    (define char-set:full (edges->set '#(0 #xd800 #xe000 #x110000)))
    (define char-set:ascii (edges->set '#(0 128)))
    (define char-set:iso-control (edges->set '#(0 #x20 #x7f #xa0)))
    (define char-set:hex-digit (edges->set '#(48 58 65 71 97 103)))
    (define char-set:title-case (edges->set title-case-edges))
    (define char-set:punctuation (edges->set punctuation-edges))
    (define char-set:symbol (edges->set symbol-edges))
    (define char-set:blank (edges->set blank-edges))

    ;; The rest come from the runtime's tables. The bits are those of ScmProperty.
    (define-syntax define-by-properties
      (syntax-rules ()
        ((_ (name bits) ...) (begin (define name (edges->set (%property-edges bits))) ...))))

    (define-by-properties
      (char-set:letter       #b00000001)
      (char-set:digit        #b00000010)
      (char-set:letter+digit #b00000011)
      (char-set:whitespace   #b00000100)
      (char-set:upper-case   #b00001000)
      (char-set:lower-case   #b00010000)
      (char-set:cased        #b00100000)
      (char-set:graphic      #b10000000)
      (char-set:printing     #b10000100))))
