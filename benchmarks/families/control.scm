;; Recursion, continuations, the dynamic environment, errors, promises and several values.
(import (scheme base) (scheme lazy))

(define setting (make-parameter 0))

(define (down depth bottom) (if (= depth 0) (bottom) (keep! (down (- depth 1) bottom))))

(define (nested depth wrap)
  (if (= depth 0) 0 (wrap (lambda () (nested (- depth 1) wrap)))))

(define (wind thunk) (dynamic-wind (lambda () (keep! 1)) thunk (lambda () (keep! 2))))
(define (bind thunk) (parameterize ((setting (+ (setting) 1))) (thunk)))
(define (protect thunk) (guard (condition ((symbol? condition) condition)) (thunk)))

(define (generate items)
  (define return #f)
  (define (resume ignored)
    (for-each (lambda (item) (call/cc (lambda (k) (set! resume k) (return item)))) items)
    (return #f))
  (lambda () (call/cc (lambda (k) (set! return k) (resume #f)))))

(define (opaque procedure) (keep! procedure) kept)

(sweep
 ("recursion" (down n (lambda () 0)))
 ("capture at depth" (down n (lambda () (call/cc keep!))))
 ("escape from depth" (call/cc (lambda (k) (down n (lambda () (k 0))))))
 ("capture at each depth" (nested n (lambda (thunk) (call/cc keep!) (keep! (thunk)))))
 ("escapes" (repeat n (lambda (i) (call/cc (lambda (k) (down 3 (lambda () (k i))))))))
 ("generator" (let ((next (generate numbers))) (do () ((not (next))))))
 ("dynamic-wind" (repeat n (lambda (i) (wind (lambda () i)))))
 ("nested dynamic-wind" (nested n wind))
 ("parameterize" (repeat n (lambda (i) (bind setting))))
 ("nested parameterize" (nested n bind))
 ("guard" (repeat n (lambda (i) (protect (lambda () i)))))
 ("nested guard" (nested n protect))
 ("raise" (repeat n (lambda (i) (protect (lambda () (raise 'stop))))))
 ("raise at each depth"
  (nested n (lambda (thunk) (protect (lambda () (raise 'stop))) (keep! (thunk)))))
 ("error" (repeat n (lambda (i) (guard (condition (#t 0)) (error "stop" i)))))
 ("failed check" (repeat n (lambda (i) (guard (condition (#t 0)) (car (opaque i))))))
 ("raise-continuable" (with-exception-handler - (lambda () (repeat n raise-continuable))))
 ("force" (repeat n (lambda (i) (force (opaque (delay i))))))
 ("call-with-values"
  (repeat n (lambda (i) (call-with-values (opaque (lambda () (values i i))) (opaque cons)))))
 ("apply" (repeat n (lambda (i) (apply (opaque cons) i (list i))))))
