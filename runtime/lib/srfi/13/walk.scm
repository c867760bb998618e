;; Visiting each character of a span: folds, reversal and changes of case.

(define-on-spans (string-fold kons seed s) ((s start end))
  (check-procedures 'string-fold kons)
  (do ((i start (+ i 1))
       (seed seed (kons (string-ref s i) seed)))
      ((>= i end) seed)))

(define-on-spans (string-fold-right kons seed s) ((s start end))
  (check-procedures 'string-fold-right kons)
  (do ((i (- end 1) (- i 1))
       (seed seed (kons (string-ref s i) seed)))
      ((< i start) seed)))

(define-on-spans (string-for-each-index procedure s) ((s start end))
  (check-procedures 'string-for-each-index procedure)
  (do ((i start (+ i 1)))
      ((>= i end))
    (procedure i)))

(define (update! change s start end)
  (do ((i start (+ i 1)))
      ((>= i end))
    (string-set! s i (change (string-ref s i)))))

(define-on-spans (string-map! procedure s) ((s start end))
  (check-procedures 'string-map! procedure)
  (update! (lambda (c) (checked-char 'string-map! (procedure c))) s start end))

(define-on-spans (string-upcase! s) ((s start end))
  (update! char-upcase s start end))

(define-on-spans (string-downcase! s) ((s start end))
  (update! char-downcase s start end))

(define-on-spans (string-reverse! s) ((s start end))
  (do ((left start (+ left 1))
       (right (- end 1) (- right 1)))
      ((>= left right))
    (let ((c (string-ref s left)))
      (string-set! s left (string-ref s right))
      (string-set! s right c))))

(define-on-spans (string-reverse s) ((s start end))
  (let ((result (substring s start end)))
    (string-reverse! result)
    result))

;; Title case is upper case, except in four Latin digraphs and in Georgian.
(define (char-titlecase c)
  (let ((upper (char-upcase c)))
    (case (char->integer upper)
      ((#x1c4 #x1c7 #x1ca #x1f1) (integer->char (+ (char->integer upper) 1)))
      (else (if (char<=? #\x10d0 c #\x10ff) c upper)))))

(define-on-spans (string-titlecase! s) ((s start end))
  (let loop ((i start) (after-cased? #f))
    (when (< i end)
      (let ((c (string-ref s i)))
        (string-set! s i (if after-cased? (char-downcase c) (char-titlecase c)))
        (loop (+ i 1) (set-has? char-set:cased c))))))

(define-on-spans (string-titlecase s) ((s start end))
  (let ((result (substring s start end)))
    (string-titlecase! result)
    result))
