;; The streams of Abelson and Sussman's book. One is () or a pair whose cdr is a promise, so that a
;; program may define some of these procedures itself, with `car`, `cdr` and `force`.
(define-library (schemeopt internal extras streams)
  (export cons-stream the-empty-stream (rename the-empty-stream stream-nil)
          stream-pair? stream-null? (rename stream-null? empty-stream?)
          stream-car stream-cdr (rename stream-car stream-first) (rename stream-cdr stream-rest)
          stream list->stream stream->list stream-length stream-ref stream-head stream-tail
          stream-append stream-map stream-filter stream-for-each)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments))
  (begin
    (define-syntax cons-stream
      (syntax-rules ()
        ((_ head rest) (cons head (delay rest)))))

    (define the-empty-stream '())

    (define (stream-null? value) (null? value))
    (define (stream-pair? value) (and (pair? value) (promise? (cdr value))))

    (define (has-items? who items)
      (cond ((stream-pair? items) #t)
            ((null? items) #f)
            (else (%fail-type who "a stream" items))))

    (define (rest-of items) (force (cdr items)))

    (define (nonempty who items)
      (if (has-items? who items) items (%fail who "the stream has ended")))

    (define (stream-car items) (car (nonempty 'stream-car items)))
    (define (stream-cdr items) (rest-of (nonempty 'stream-cdr items)))

    (define (stream . items) (list->stream items))

    (define (list->stream items)
      (if (more? 'list->stream items) (cons-stream (car items) (list->stream (cdr items))) '()))

    ;; At most `count` items, or all if it is #f. The promise after the last one is not forced.
    (define (listed who items count)
      (cond ((or (eqv? count 0) (not (has-items? who items))) '())
            ((eqv? count 1) (list (car items)))
            (else (cons (car items) (listed who (rest-of items) (and count (- count 1)))))))

    (define stream->list
      (case-lambda
        ((items) (listed 'stream->list items #f))
        ((items count)
         (check-count 'stream->list count)
         (listed 'stream->list items count))))

    (define (stream-head items count)
      (check-count 'stream-head count)
      (let ((head (listed 'stream-head items count)))
        (when (< (length head) count) (%fail 'stream-head "the stream has ended"))
        (list->stream head)))

    (define (stream-length items)
      (do ((items items (rest-of items)) (count 0 (+ count 1)))
          ((not (has-items? 'stream-length items)) count)))

    (define (skip who items count)
      (check-count who count)
      (do ((items items (rest-of (nonempty who items))) (count count (- count 1)))
          ((= count 0) items)))

    (define (stream-tail items count) (skip 'stream-tail items count))
    (define (stream-ref items index) (car (nonempty 'stream-ref (skip 'stream-ref items index))))

    (define (stream-append . streams)
      (let join ((items '()) (later streams))
        (cond ((has-items? 'stream-append items)
               (cons-stream (car items) (join (rest-of items) later)))
              ((null? later) '())
              ((and (null? (cdr later)) (stream-pair? (car later))) (car later))
              (else (join (car later) (cdr later))))))

    (define (stream-filter keep? items)
      (check-procedures 'stream-filter keep?)
      (let walk ((items items))
        (cond ((not (has-items? 'stream-filter items)) '())
              ((keep? (car items)) (cons-stream (car items) (walk (rest-of items))))
              (else (walk (rest-of items))))))

    (define (all-have-items? who streams)
      (or (null? streams)
          (and (has-items? who (car streams)) (all-have-items? who (cdr streams)))))

    ;; Defines a procedure that calls its first argument on the items of streams, until one ends.
    ;; (combine call rest) joins one such call to the work on the later items.
    (define-syntax define-traversal
      (syntax-rules ()
        ((_ name combine at-end)
         (define name
           (case-lambda
             ((procedure items)
              (check-procedures 'name procedure)
              (let walk ((items items))
                (if (has-items? 'name items)
                    (combine (procedure (car items)) (walk (rest-of items)))
                    at-end)))
             ((procedure items . others)
              (check-procedures 'name procedure)
              (let walk ((streams (cons items others)))
                (if (all-have-items? 'name streams)
                    (combine (apply procedure (map car streams)) (walk (map rest-of streams)))
                    at-end))))))))

    (define-traversal stream-map cons-stream '())
    (define-traversal stream-for-each begin (%void))))
