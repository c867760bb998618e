;; The parts of R7RS-small that the programs need and Chez Scheme 9.5.8 lacks.
;;
;; Every binding is lexical, so cp0 sees the whole program, inlines these definitions and
;; drops the unused ones.  Collector settings are Chez's defaults.  A program must put all
;; its definitions before its first top-level expression.

;; Sealed, nongenerative native records; a field without a modifier is immutable.
;; The constructor must take every field, in order.  cp0 folds a constructor call on
;; constants into one shared instance when no field is mutable, which R7RS forbids; the
;; programs rely on the identity only of one-field records, so a sole field stays mutable.
(define-syntax define-record-type
  (lambda (form)
    (define (field-clause spec)
      (syntax-case spec ()
        ((name getter) #'(immutable name getter))
        ((name getter setter) #'(mutable name getter setter))))
    (define (field-clauses specs)
      (syntax-case specs ()
        (((name getter)) #'((mutable name getter unused-setter)))
        ((spec ...) (map field-clause #'(spec ...)))))
    (syntax-case form ()
      ((_ type (constructor argument ...) predicate (name accessor ...) ...)
       (equal? (syntax->datum #'(argument ...)) (syntax->datum #'(name ...)))
       (with-syntax (((field ...) (field-clauses #'((name accessor ...) ...))))
         #'(chez:define-record-type (type constructor predicate)
             (sealed #t)
             (nongenerative)
             (fields field ...)))))))

;;; Errors: a plain record is cheaper to make than a compound condition.

(define-record-type error-object
  (make-error-object message irritants)
  error-object?
  (message error-object-message)
  (irritants error-object-irritants))

(define (error message . irritants)
  (raise (make-error-object message irritants)))

;;; Numbers (exact, inexact and exact-integer-sqrt are native)

(define arithmetic-shift bitwise-arithmetic-shift)

(define (square x) (* x x))

(define (exact-integer? x) (or (fixnum? x) (bignum? x)))

(define (floor-quotient n d)
  (if (positive? d) (div n d) (div (- n) (- d))))

(define (floor/ n d)
  (if (and (fixnum? n) (fixnum? d) (fxpositive? d))
      (fxdiv-and-mod n d)
      (values (floor-quotient n d) (modulo n d))))

(define (truncate/ n d)
  (if (and (fixnum? n) (fixnum? d) (fxpositive? d))
      (values (fxquotient n d) (fxremainder n d))
      (values (quotient n d) (remainder n d))))

;;; Lists, vectors and bytevectors

(define assoc
  (case-lambda
    ((key alist) (chez:assoc key alist))
    ((key alist same?)
     (let loop ((alist alist))
       (cond ((null? alist) #f)
             ((same? key (caar alist)) (car alist))
             (else (loop (cdr alist))))))))

(define (vector-append a b)
  (let* ((m (vector-length a))
         (n (vector-length b))
         (result (make-vector (fx+ m n))))
    (do ((i 0 (fx+ i 1))) ((fx= i m))
      (vector-set! result i (vector-ref a i)))
    (do ((i 0 (fx+ i 1))) ((fx= i n) result)
      (vector-set! result (fx+ m i) (vector-ref b i)))))

(define (bytevector-copy! to at from)
  (chez:bytevector-copy! from 0 to at (bytevector-length from)))

(define (bytevector-append a b)
  (let ((result (make-bytevector (fx+ (bytevector-length a) (bytevector-length b)))))
    (bytevector-copy! result 0 a)
    (bytevector-copy! result (bytevector-length a) b)
    result))

;;; Clocks

(define (nanoseconds clock)
  (let ((now (current-time clock)))
    (+ (* (time-second now) 1000000000) (time-nanosecond now))))

(define (%processor-nanoseconds) (nanoseconds 'time-process))
(define (current-jiffy) (nanoseconds 'time-monotonic))
(define (jiffies-per-second) 1000000000)
(define (current-second) (/ (nanoseconds 'time-utc) 1e9))

;;; Ports (string ports are native; each output port is drained only once)

(define write-string
  (case-lambda
    ((s) (put-string (current-output-port) s))
    ((s port) (put-string port s))))

(define (read-line port) (get-line port))

(define (open-input-bytevector bytes) (open-bytevector-input-port bytes))
(define (read-u8 port) (get-u8 port))
(define (write-u8 byte port) (put-u8 port byte))
(define (write-bytevector bytes port) (put-bytevector port bytes))

(define bytevector-extractors (make-weak-eq-hashtable))

(define (open-output-bytevector)
  (let-values (((port extract) (open-bytevector-output-port)))
    (eq-hashtable-set! bytevector-extractors port extract)
    port))

(define (get-output-bytevector port)
  (let ((extract (eq-hashtable-ref bytevector-extractors port #f)))
    (eq-hashtable-delete! bytevector-extractors port)
    (extract)))

;;; SRFI 69, over native tables

(define (make-hash-table same?)
  (cond ((eq? same? eq?) (make-eq-hashtable))
        ((eq? same? eqv?) (make-eqv-hashtable))
        ((eq? same? string=?) (make-hashtable string-hash string=?))
        (else (make-hashtable equal-hash same?))))

(define (hash-table-set! table key value) (hashtable-set! table key value))
(define (hash-table-ref/default table key default) (hashtable-ref table key default))
(define (hash-table-delete! table key) (hashtable-delete! table key))
(define (hash-table-size table) (hashtable-size table))

(define (hash-table-update!/default table key update default)
  (hashtable-update! table key update default))
