;; Each line of the output is one feature of procedural macros.
(define (show . values) (write values) (newline))

;; Hygiene in both directions, with recursion.
(define-syntax either
  (lambda (form)
    (syntax-case form ()
      ((_) #'#f)
      ((_ last) #'last)
      ((_ first rest ...) #'(let ((t first)) (if t t (either rest ...)))))))
(show (let ((t 5) (if list)) (either #f t)))

;; A helper's templates, splicing, a dotted unsyntax, and constants of every kind.
(define (backwards form) #`(list #,@(reverse (cdr form)) . #,(list (length form))))
(define-syntax reversed (lambda (form) (backwards form)))
(show (let ((list vector)) (reversed 1 #\a "s" 1/2 -0.0 '(a . #(b #u8(7))) '())))

;; Literals are compared by binding, and a fender can refuse a clause.
(define-syntax kind
  (lambda (form)
    (syntax-case form (else)
      ((_ else) #''keyword)
      ((_ x) (identifier? #'x) #''name)
      ((_ #(a b ... c)) #''(vector c b ... a))
      ((_ (a ... . tail)) #''(list tail a ...)))))
(show (kind else) (let ((else 1)) (kind else)) (kind #(1 2 3 4)) (kind (1 2 . 3)) (kind 5))

;; Temporaries differ from each other and from the user's names.
(define-syntax parallel
  (lambda (form)
    (syntax-case form ()
      ((_ (name value) ...)
       (with-syntax (((t ...) (generate-temporaries #'(name ...))))
         #'(let ((t value) ...) (set! name t) ...))))))
(show (let ((t 1) (u 2)) (parallel (t u) (u t)) (list t u)))

;; Deliberate capture reaches the code that the keyword is written in, also inside another macro.
(define-syntax with-it
  (lambda (form)
    (syntax-case form ()
      ((keyword value body) #`(let ((#,(datum->syntax #'keyword 'it) value)) body)))))
(define-syntax twice-it (syntax-rules () ((_ value other) (with-it value (list it it other)))))
(show (with-it 1 it) (let ((it 'mine)) (twice-it 2 it)))

(define-syntax compare
  (lambda (form)
    (syntax-case form ()
      ((_ x) #`'#,(list (free-identifier=? #'x #'car) (bound-identifier=? #'x #'car)
                        (bound-identifier=? #'car #'car))))))
(show (compare car) (let ((car 1)) (compare car)))

;; Identifier macros.
(define cell (cons 1 2))
(define-syntax head (identifier-syntax (_ (car cell)) ((set! _ value) (set-car! cell value))))
(define-syntax plus (identifier-syntax +))
(set! head (plus head 6))
(show head (map plus '(1) '(2)))

;; Explicit renaming.
(define-syntax choose
  (er-macro-transformer
   (lambda (form rename same?)
     (if (same? (cadr form) (rename 'else))
         (caddr form)
         `(,(rename 'let) ((,(rename 't) ,(cadr form))) (,(rename 'if) ,(rename 't) ,(caddr form) 0))))))
(show (let ((t 3) (if list)) (choose #t t)) (choose else 4) (let ((else #f)) (choose else 4)))

;; An unhygienic macro sees symbols, even when a hygienic one has written its use.
(define-macro (describe x) `',(list (symbol? x) (eq? x 'name)))
(define-syntax indirect (syntax-rules () ((_) (describe name))))
(defmacro total numbers (apply + numbers))
(show (describe name) (indirect) (total 1 2 3))

;; Local macros, with a local helper, and a macro that defines a macro.
(define (local n)
  (define (double x) (* 2 x))
  (define-syntax doubled (lambda (form) (double (cadr (syntax->datum form)))))
  (let-syntax ((argument (lambda (form) #'n)))
    (let ((n 0)) (list (doubled 4) (double (argument))))))
(define-syntax define-constant
  (lambda (form)
    (syntax-case form ()
      ((_ name value) #'(define-syntax name (lambda (use) #'value))))))
(define-constant answer 42)
(show (local 5) answer)

;; Nested ellipses and quasisyntax, outside any macro.
(show (syntax->datum (syntax-case '(1 (2 3) (4)) () ((a (b ...) ...) #'((a b ...) ... b ... ... (... ...)))))
      (syntax->datum #`(a #`(b #,(c #,(+ 1 2))) #(#,@'(1 2)))))
