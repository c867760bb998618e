;;; Consuming generators

(define (fold-one combine initial source)
  (let next ((result initial))
    (with-next (item source) (next (combine item result)) result)))

(define generator-fold
  (case-lambda
    ((combine initial source)
     (check-procedures 'generator-fold combine source)
     (fold-one combine initial source))
    ((combine initial source . others)
     (check-procedures 'generator-fold combine)
     (fold-one (lambda (items result) (apply combine (append items (list result))))
               initial
               (zip 'generator-fold (cons source others))))))

;; In `body`, `source` gives what the procedure needs for one call, and `call` makes that call.
(define-syntax define-across
  (syntax-rules ()
    ((_ (name call source) body)
     (define name
       (case-lambda
         ((call source)
          (check-procedures 'name call source)
          body)
         ((procedure first . others)
          (check-procedures 'name procedure)
          (let ((call (lambda (items) (apply procedure items)))
                (source (zip 'name (cons first others))))
            body)))))))

(define-across (generator-for-each visit source)
  (fold-one (lambda (item nothing) (visit item) nothing) (if #f #f) source))

(define-across (generator-map->list transform source)
  (reverse (fold-one (lambda (item results) (cons (transform item) results)) '() source)))

(define (take-backwards who source count)
  (check-procedures who source)
  (when count (check-count who count))
  (fold-one cons '() (if count (gtake source count) source)))

(define-optional (generator->reverse-list source) ((count #f))
  (take-backwards 'generator->reverse-list source count))

(define-optional (generator->list source) ((count #f))
  (reverse (take-backwards 'generator->list source count)))

(define-optional (generator->vector source) ((count #f))
  (list->vector (reverse (take-backwards 'generator->vector source count))))

(define-optional (generator->string source) ((count #f))
  (let ((chars (take-backwards 'generator->string source count)))
    (for-each (lambda (char) (check-type 'generator->string char? "a character" char)) chars)
    (list->string (reverse chars))))

(define (generator->vector! target start source)
  (check-procedures 'generator->vector! source)
  (check-range 'generator->vector! target start start)
  (fold-one (lambda (item count) (vector-set! target (+ start count) item) (+ count 1))
            0
            (gtake source (- (vector-length target) start))))

(define (generator-find holds? source)
  (check-procedures 'generator-find holds? source)
  (let next () (with-next (item source) (if (holds? item) item (next)) #f)))

(define (generator-count holds? source)
  (check-procedures 'generator-count holds? source)
  (fold-one (lambda (item count) (if (holds? item) (+ count 1) count)) 0 source))

(define (generator-any holds? source)
  (check-procedures 'generator-any holds? source)
  (let next () (with-next (item source) (or (holds? item) (next)) #f)))

(define (generator-every holds? source)
  (check-procedures 'generator-every holds? source)
  (let next ((answer #t)) (and answer (with-next (item source) (next (holds? item)) answer))))

(define (generator-unfold source unfold . arguments)
  (check-procedures 'generator-unfold source unfold)
  (apply unfold eof-object? (lambda (item) item) (lambda (item) (source)) (source) arguments))

;;; Accumulators

(define (make-accumulator combine state finish)
  (check-procedures 'make-accumulator combine finish)
  (lambda (item)
    (if (eof-object? item) (finish state) (set! state (combine item state)))))

(define (count-accumulator) (make-accumulator (lambda (item count) (+ count 1)) 0 values))
(define (sum-accumulator) (make-accumulator + 0 values))
(define (product-accumulator) (make-accumulator * 1 values))
(define (reverse-list-accumulator) (make-accumulator cons '() values))
(define (reverse-vector-accumulator) (make-accumulator cons '() list->vector))

(define (in-order finish) (make-accumulator cons '() (lambda (items) (finish (reverse items)))))

(define (list-accumulator) (in-order values))
(define (vector-accumulator) (in-order list->vector))
(define (string-accumulator) (in-order list->string))
(define (bytevector-accumulator) (in-order (lambda (bytes) (apply bytevector bytes))))

(define (filling who store! target start)
  (check-count who start)
  (make-accumulator (lambda (item index) (store! target index item) (+ index 1))
                    start
                    (lambda (index) target)))

(define (vector-accumulator! target start)
  (check-type 'vector-accumulator! vector? "a vector" target)
  (filling 'vector-accumulator! vector-set! target start))

(define (bytevector-accumulator! target start)
  (check-type 'bytevector-accumulator! bytevector? "a bytevector" target)
  (filling 'bytevector-accumulator! bytevector-u8-set! target start))
