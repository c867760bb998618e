;;; Nodes that make procedures. An evaluated procedure is an ordinary closure, named by its place.

;; A clause without variables makes no frame.
(define-record-type clause
  (make-clause required rest? body)
  #f
  (required clause-required)
  (rest? clause-rest?)
  (body clause-body))

(define (lambda-node place clauses)
  (define-syntax fixed
    (syntax-rules ()
      ((_ frame formals inner)
       (let ((body (clause-body (car clauses))))
         (lambda (frame) (%name-procedure! (lambda formals (run body inner)) place))))))
  (case (and (= (length clauses) 1)
             (not (clause-rest? (car clauses)))
             (clause-required (car clauses)))
    ((0) (fixed frame () frame))
    ((1) (fixed frame (a) (vector frame a)))
    ((2) (fixed frame (a b) (vector frame a b)))
    ((3) (fixed frame (a b c) (vector frame a b c)))
    ((4) (fixed frame (a b c d) (vector frame a b c d)))
    ((5) (fixed frame (a b c d e) (vector frame a b c d e)))
    (else (lambda (frame)
            (letrec ((procedure (lambda arguments (dispatch procedure clauses frame arguments))))
              (%name-procedure! procedure place))))))

(define (dispatch procedure clauses frame arguments)
  (let ((count (length arguments)))
    (let search ((clauses clauses))
      (if (null? clauses)
          (%fail-arity procedure count)
          (let* ((clause (car clauses))
                 (required (clause-required clause)))
            (if (if (clause-rest? clause) (>= count required) (= count required))
                (let ((body (clause-body clause)))
                  (run body (clause-frame required (clause-rest? clause) frame arguments)))
                (search (cdr clauses))))))))

(define (clause-frame required rest? frame arguments)
  (cond (rest?
         (let ((inner (make-vector (+ required 2) frame)))
           (do ((index 1 (+ index 1)) (arguments arguments (cdr arguments)))
               ((> index required) (%set-slot! inner index arguments) inner)
             (%set-slot! inner index (car arguments)))))
        ((null? arguments) frame)
        (else (list->vector (cons frame arguments)))))

;; As in "2", "at least 1" or "1 or 3".
(define (describe-arity clauses)
  (define (describe clause)
    (string-append (if (clause-rest? clause) "at least " "")
                   (number->string (clause-required clause))))
  (string->symbol
   (let join ((clauses clauses))
     (cond ((null? clauses) "no number of")
           ((null? (cdr clauses)) (describe (car clauses)))
           (else (string-append (describe (car clauses)) " or " (join (cdr clauses))))))))
