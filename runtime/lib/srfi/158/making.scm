;; Generators from other things.

(define (list->generator items)
  (check-type 'list->generator (lambda (items) (or (pair? items) (null? items))) "a list" items)
  (lambda ()
    (if (more? 'list->generator items)
        (let ((item (car items)))
          (set! items (cdr items))
          item)
        (eof-object))))

(define (generator . items) (list->generator items))

(define (circular-generator first . others)
  (let ((rest '()))
    (lambda ()
      (if (pair? rest)
          (let ((item (car rest)))
            (set! rest (cdr rest))
            item)
          (begin (set! rest others) first)))))

;; Multiplying, and not adding again and again, keeps rounding errors from growing.
(define (progression start step continue?)
  (let ((index 0))
    (lambda ()
      (let ((number (+ start (* index step))))
        (if (continue? index number)
            (begin (set! index (+ index 1)) number)
            (eof-object))))))

(define-optional (make-iota-generator count) ((start 0) (step 1))
  (check-type 'make-iota-generator real? "a real number" count)
  (check-type 'make-iota-generator number? "a number" start step)
  (progression start step (lambda (index number) (< index count))))

(define-optional (make-range-generator start) ((end #f) (step 1))
  (check-type 'make-range-generator real? "a real number" start (or end 0) step)
  (progression start step (lambda (index number) (or (not end) (< number end)))))

(define (make-coroutine-generator body)
  (check-procedures 'make-coroutine-generator body)
  (let ((return #f) (resume #f))
    (define (yield item)
      (call/cc (lambda (rest) (set! resume rest) (return item))))
    (define (finished ignored) (return (eof-object)))
    (lambda ()
      (call/cc (lambda (caller)
                 (set! return caller)
                 (if resume (resume (if #f #f)) (body yield))
                 (set! resume finished)
                 (finished #f))))))

(define (make-for-each-generator for-each collection)
  (check-procedures 'make-for-each-generator for-each)
  (make-coroutine-generator (lambda (yield) (for-each yield collection))))

(define (make-unfold-generator stop? transform successor seed)
  (check-procedures 'make-unfold-generator stop? transform successor)
  (let ((done? #f))
    (lambda ()
      (if (or done? (stop? seed))
          (begin (set! done? #t) (eof-object))
          (let ((item (transform seed)))
            (set! seed (successor seed))
            item)))))

;; `step` moves a bound of the range that is left, and gives the item that it passed.
(define-syntax define-on-range
  (syntax-rules ()
    ((_ (name items start end) type? expected size-of step ...)
     (define-optional (name items) ((start 0) (end (and (type? items) (size-of items))))
       (check-type 'name type? expected items)
       (unless (and (%fixnum? start) (%fixnum? end) (<= 0 start end (size-of items)))
         (%fail 'name "start and end out of range" items start end))
       (lambda () (if (< start end) (begin step ...) (eof-object)))))))

(define-on-range (vector->generator items start end) vector? "a vector" vector-length
  (set! start (+ start 1))
  (vector-ref items (- start 1)))

(define-on-range (reverse-vector->generator items start end) vector? "a vector" vector-length
  (set! end (- end 1))
  (vector-ref items end))

(define-on-range (string->generator text start end) string? "a string" string-length
  (set! start (+ start 1))
  (string-ref text (- start 1)))

(define-on-range (bytevector->generator bytes start end)
  bytevector? "a bytevector" bytevector-length
  (set! start (+ start 1))
  (bytevector-u8-ref bytes (- start 1)))
