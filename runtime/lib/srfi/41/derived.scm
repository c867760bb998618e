;; The procedures on streams. Each checks its arguments at once, and does the rest on demand.
;; None holds on to the part of a stream that it has passed.

(define (check-streams who streams)
  (for-each (lambda (stream) (check-stream who stream)) streams))

(define (all-pairs? streams)
  (or (null? streams) (and (stream-pair? (car streams)) (all-pairs? (cdr streams)))))

;; The first element of `source`, still unforced, and then the stream that `rest` will give.
(define-syntax keep-first
  (syntax-rules ()
    ((_ source rest) (make-stream (cons (car (force-cell source)) (lazily 'stream-cons rest))))))

;;; Making streams

(define (list->stream items)
  (check-list 'list->stream items)
  (stream-let next ((items items))
    (if (pair? items) (stream-cons (car items) (next (cdr items))) stream-null)))

(define-optional (port->stream) ((port (current-input-port)))
  (check-type 'port->stream input-port? "an input port" port)
  (stream-let next ()
    (let ((char (read-char port)))
      (if (eof-object? char) stream-null (stream-cons char (next))))))

(define (stream-constant . items)
  (stream-let next ((rest items))
    (cond ((pair? rest) (stream-cons (car rest) (next (cdr rest))))
          ((pair? items) (next items))
          (else stream-null))))

(define (stream-iterate successor first)
  (check-procedures 'stream-iterate successor)
  (stream-let next ((item first))
    (stream-cons item (next (successor item)))))

(define-optional (stream-from first) ((step 1))
  (check-type 'stream-from number? "a number" first step)
  (stream-iterate (lambda (number) (+ number step)) first))

(define-optional (stream-range first past)
    ((step (if (and (real? first) (real? past) (< first past)) 1 -1)))
  (check-type 'stream-range real? "a real number" first past step)
  (stream-let next ((number first))
    (if (if (positive? step) (< number past) (> number past))
        (stream-cons number (next (+ number step)))
        stream-null)))

(define (stream-unfold transform continue? successor seed)
  (check-procedures 'stream-unfold transform continue? successor)
  (stream-let next ((seed seed))
    (if (continue? seed) (stream-cons (transform seed) (next (successor seed))) stream-null)))

;; Each call of `generate` gives a row, with a result for each stream: a list of elements, #f for
;; none, or () for the end.
(define (stream-unfolds generate seed)
  (define-stream (rows-from seed)
    (let-values (((seed . row) (generate seed)))
      (stream-cons row (rows-from seed))))
  (define-stream (column index rows)
    (let ((result (list-ref (stream-car rows) index)))
      (cond ((not result) (column index (stream-cdr rows)))
            ((null? result) stream-null)
            (else
             (check-list 'stream-unfolds result)
             (stream-append (list->stream result) (column index (stream-cdr rows)))))))
  (check-procedures 'stream-unfolds generate)
  (let ((rows (rows-from seed)))
    (do ((index (- (length (stream-car rows)) 1) (- index 1))
         (columns '() (cons (column index rows) columns)))
        ((< index 0) (apply values columns)))))

;;; Streams from streams

(define (stream-append . streams)
  (check-streams 'stream-append streams)
  (if (null? streams)
      stream-null
      (stream-let next ((first (car streams)) (others (cdr streams)))
        (cond ((null? others) first)
              ((stream-null? first) (next (car others) (cdr others)))
              (else (keep-first first (next (stream-cdr first) others)))))))

(define (stream-concat streams)
  (check-stream 'stream-concat streams)
  (stream-let next ((first stream-null) (others streams))
    (check-stream 'stream-concat first)
    (cond ((stream-pair? first) (keep-first first (next (stream-cdr first) others)))
          ((stream-pair? others) (next (stream-car others) (stream-cdr others)))
          (else stream-null))))

(define (stream-take count source)
  (check-count 'stream-take count)
  (check-stream 'stream-take source)
  (stream-let next ((count count) (source source))
    (if (and (> count 0) (stream-pair? source))
        (keep-first source (next (- count 1) (stream-cdr source)))
        stream-null)))

(define (skip count source)
  (if (and (> count 0) (stream-pair? source)) (skip (- count 1) (stream-cdr source)) source))

(define (stream-drop count source)
  (check-count 'stream-drop count)
  (check-stream 'stream-drop source)
  (stream-let next ((count count) (source source))
    (if (and (> count 0) (stream-pair? source)) (next (- count 1) (stream-cdr source)) source)))

(define (stream-take-while keep? source)
  (check-procedures 'stream-take-while keep?)
  (check-stream 'stream-take-while source)
  (stream-let next ((source source))
    (if (and (stream-pair? source) (keep? (stream-car source)))
        (keep-first source (next (stream-cdr source)))
        stream-null)))

(define (stream-drop-while drop? source)
  (check-procedures 'stream-drop-while drop?)
  (check-stream 'stream-drop-while source)
  (stream-let next ((source source))
    (if (and (stream-pair? source) (drop? (stream-car source))) (next (stream-cdr source)) source)))

(define (stream-filter keep? source)
  (check-procedures 'stream-filter keep?)
  (check-stream 'stream-filter source)
  (stream-let next ((source source))
    (cond ((stream-null? source) stream-null)
          ((keep? (stream-car source)) (keep-first source (next (stream-cdr source))))
          (else (next (stream-cdr source))))))

(define (map-across who transform streams)
  (check-procedures who transform)
  (check-streams who streams)
  (stream-let next ((streams streams))
    (if (all-pairs? streams)
        (stream-cons (apply transform (map stream-car streams)) (next (map stream-cdr streams)))
        stream-null)))

(define stream-map
  (case-lambda
    ((transform source)
     (check-procedures 'stream-map transform)
     (check-stream 'stream-map source)
     (stream-let next ((source source))
       (if (stream-pair? source)
           (stream-cons (transform (stream-car source)) (next (stream-cdr source)))
           stream-null)))
    ((transform source . others) (map-across 'stream-map transform (cons source others)))))

(define (stream-zip source . others) (map-across 'stream-zip list (cons source others)))

(define (stream-reverse source)
  (check-stream 'stream-reverse source)
  (stream-let next ((source source) (reversed stream-null))
    (if (stream-pair? source) (next (stream-cdr source) (keep-first source reversed)) reversed)))

(define (stream-scan combine initial source)
  (check-procedures 'stream-scan combine)
  (check-stream 'stream-scan source)
  (stream-let next ((result initial) (source source))
    (stream-cons result
                 (if (stream-pair? source)
                     (next (combine result (stream-car source)) (stream-cdr source))
                     stream-null))))

;;; Consuming streams

(define (stream-fold combine initial source)
  (check-procedures 'stream-fold combine)
  (check-stream 'stream-fold source)
  (let next ((result initial) (source source))
    (if (stream-pair? source)
        (let ((result (combine result (stream-car source))))
          (next result (stream-cdr source)))
        result)))

(define (stream-for-each visit source . others)
  (check-procedures 'stream-for-each visit)
  (check-streams 'stream-for-each (cons source others))
  (do ((source source (stream-cdr source)) (others others (map stream-cdr others)))
      ((not (and (stream-pair? source) (all-pairs? others))))
    (let ((first (stream-car source)))
      (if (null? others) (visit first) (apply visit first (map stream-car others))))))

(define stream->list
  (case-lambda
    ((source)
     (check-stream 'stream->list source)
     (reverse (stream-fold (lambda (items item) (cons item items)) '() source)))
    ((count source)
     (check-count 'stream->list count)
     (check-stream 'stream->list source)
     (stream->list (stream-take count source)))))

(define (stream-length source)
  (check-stream 'stream-length source)
  (do ((source source (stream-cdr source)) (count 0 (+ count 1)))
      ((stream-null? source) count)))

(define (stream-ref source index)
  (check-stream 'stream-ref source)
  (check-count 'stream-ref index)
  (let ((rest (skip index source)))
    (if (stream-pair? rest) (stream-car rest) (%fail 'stream-ref "index out of range" index))))
