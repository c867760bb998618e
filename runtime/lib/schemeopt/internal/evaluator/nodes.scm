;;; What a form becomes, and how that runs.
;;
;; A frame is a vector: the frame around it, and then the variables of one lambda, let or letrec.
;; A node is one of three things, of which the first two run without a call:
;;
;;     a fixnum      a local variable: its index in its frame, and above that, the frame's depth
;;     a cell        a constant, or a global that has a value
;;     a procedure   which takes the innermost frame

(define-syntax run
  (syntax-rules ()
    ((_ node frame)
     (cond ((%fixnum? node) (%local frame node))
           ((pair? node) (car node))
           (else (node frame))))))

;; Runs the nodes from left to right, and binds their values.
(define-syntax with-values
  (syntax-rules ()
    ((_ frame ((value node) ...) body)
     (let* ((value (run node frame)) ...) body))))

(define (run-all nodes frame)
  (if (pair? nodes)
      (with-values frame ((first (car nodes)))
        (cons first (run-all (cdr nodes) frame)))
      '()))

;;; Cells: (value . name)

;; Fills a cell or a letrec's variable until it is defined. No evaluated code can get hold of it.
(define missing (list 'missing))

(define (make-cell name) (cons missing name))
(define (cell-bound? cell) (not (eq? (car cell) missing)))

(define (constant-node value) (cons value '||))

;;; Variables

;; runtime/error/evaluated.h takes it apart.
(define (variable-node depth index) (+ (* depth (expt 2 24)) index))

;; For a variable that may have no value yet. `place` says so if it has none.
(define (checked-node node place name)
  (lambda (frame)
    (with-values frame ((value node))
      (if (eq? value missing) (%fail-at place name) value))))

;; An assignment that comes too early fails after its value is computed, as compiled code does.
(define (then-check-node node check)
  (lambda (frame)
    (with-values frame ((value node))
      (begin (run check frame) value))))

(define (assignment-node variable node)
  (lambda (frame)
    (with-values frame ((value node))
      (%set-local! frame variable value))))

(define (definition-node cell node)
  (lambda (frame)
    (with-values frame ((value node))
      (set-car! cell value))))

;;; Control

(define (if-node test then otherwise)
  (lambda (frame)
    (if (run test frame) (run then frame) (run otherwise frame))))

(define (or-node first second)
  (lambda (frame)
    (or (run first frame) (run second frame))))

(define (sequence-node first second)
  (lambda (frame)
    (run first frame)
    (run second frame)))

;; The frame is made after the values, so a value that returns twice makes new variables.
(define (let-node nodes body)
  (define-syntax binding
    (syntax-rules ()
      ((_ (value node) ...)
       (apply (lambda (node ...)
                (lambda (frame)
                  (with-values frame ((value node) ...)
                    (run body (vector frame value ...)))))
              nodes))))
  (case (length nodes)
    ((1) (binding (a first)))
    ((2) (binding (a first) (b second)))
    ((3) (binding (a first) (b second) (c third)))
    (else (lambda (frame)
            (let ((inner (list->vector (cons frame (run-all nodes frame)))))
              (run body inner))))))

;; The body begins by assigning the variables.
(define (letrec-node count body)
  (if (= count 1)
      (lambda (frame) (run body (vector frame missing)))
      (lambda (frame)
        (let ((inner (make-vector (+ count 1) missing)))
          (%set-slot! inner 0 frame)
          (run body inner)))))
