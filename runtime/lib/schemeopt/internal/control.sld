;; Continuations, exceptions, parameters and promises, over the raw %call/cc and %throw.
;; A call's result is held in a variable here and there; several values travel as one object.
(define-library (schemeopt internal control)
  (export $call-with-current-continuation $call/cc $dynamic-wind $%unwind-all
          $%current-extent $%shift-extent
          $with-exception-handler $raise-continuable $%guard $%without-handlers $error
          $make-parameter $%request-to-store? $%bind-parameters $%parameterize
          $%delay $%delay-force $make-promise $promise? $force)
  (import (schemeopt primitives) (schemeopt syntax))
  (begin
    ;; Not for one that is called at once: the call checks it, and cp0 inlines a sole use.
    (define-syntax check-procedures
      (syntax-rules ()
        ((_ who value ...)
         (begin (unless (procedure? value) (%fail-type who "a procedure" value)) ...))))

    ;;; The dynamic environment
    ;;
    ;; It is one chain of extents, which ends in #f. dynamic-wind, parameterize, installing a
    ;; handler and calling one each add an extent, so a continuation has one thing to restore.

    (define-record-type extent
      (make-extent outer depth before after handlers origin)
      extent?
      (outer extent-outer)
      (depth extent-depth)
      (before extent-before)      ; a thunk, or #f
      (after extent-after)
      (handlers extent-handlers)  ; innermost first
      (origin extent-origin))     ; around a handler's call: where its condition was raised;
                                  ; for `parameterize`: the symbol `binding`

    (define current #f)

    ;; Continuations reach `travel!` through this hook. So in a program that makes no extent
    ;; nothing assigns `current`, and the test before each throw folds away.
    (define travel-hook (lambda (target) #f))

    (define (depth-of extent) (if extent (extent-depth extent) 0))

    (define (current-handlers) (if current (extent-handlers current) '()))

    (define (within before after handlers origin thunk)
      (let ((outer current))
        (set! travel-hook travel!)
        (set! current (make-extent outer (+ (depth-of outer) 1) before after handlers origin))
        (let ((result (thunk)))
          (set! current outer)
          result)))

    ;; Each thunk runs just outside its own extent.
    (define (travel! target)
      (let ((here current))
        (cond ((eq? here target) #f)
              ((> (depth-of here) (depth-of target))
               (set! current (extent-outer here))
               (let ((after (extent-after here)))
                 (when after (after)))
               (travel! target))
              (else
               (travel! (extent-outer target))
               (let ((before (extent-before target)))
                 (when before (before)))
               (set! current target)))))

    (define-syntax return-to
      (syntax-rules ()
        ((_ target) (unless (eq? current target) (travel-hook target)))))

    (define ($call-with-current-continuation receiver)
      (let ((extent current))
        (%call/cc
         (lambda (raw)
           (define continuation
             (case-lambda
               ((value) (return-to extent) (%throw raw value))
               (results (return-to extent) (%throw raw (%list->values results)))))
           (receiver continuation)))))

    (define $call/cc $call-with-current-continuation)

    (define-syntax wind
      (syntax-rules ()
        ((_ before thunk after origin)
         (begin
           (before)
           (let ((result (within before after (current-handlers) origin thunk)))
             (after)
             result)))))

    (define ($dynamic-wind before thunk after)
      (check-procedures 'dynamic-wind before after)
      (wind before thunk after #f))

    (define ($%unwind-all)
      (return-to #f)
      (%void))

    (define ($%current-extent) current)

    ;; For a host that suspends or abandons a call: like `travel!`, but it only rebinds parameters.
    (define ($%shift-extent target)
      (define (rebind! extent)
        (when (eq? (extent-origin extent) 'binding) ((extent-before extent))))
      (cond ((eq? current target) #f)
            ((> (depth-of current) (depth-of target))
             (rebind! current)
             (set! current (extent-outer current))
             ($%shift-extent target))
            (else
             ($%shift-extent (extent-outer target))
             (rebind! target)
             (set! current target))))

    ;;; Exceptions

    (define (call-handler condition origin continuable?)
      (let ((handlers (current-handlers)))
        (when (null? handlers) (%unhandled condition origin))
        (within #f #f (cdr handlers) origin
                (lambda ()
                  (let ((result ((car handlers) condition)))
                    (if continuable? result (%handler-returned condition origin)))))))

    ;; `raise`, `error` and every failed check come here, by way of the runtime.
    (define (handle-fault condition)
      (call-handler condition (%fault-origin) #f))

    (define ($with-exception-handler handler thunk)
      (check-procedures 'with-exception-handler handler)
      (%set-fault-handler! handle-fault)
      (within #f #f (cons handler (current-handlers)) #f thunk))

    (define ($%without-handlers thunk)
      (%set-fault-handler! handle-fault)
      (within #f #f '() #f thunk))

    (define ($raise-continuable condition)
      (call-handler condition (%current-origin) #t))

    (define ($error message . irritants)
      (%error message irritants))

    ;; The clauses' tests run in the guard's dynamic environment, but on top of the calls that
    ;; raised. So raising again needs no second continuation, and keeps the backtrace.
    (define ($%guard body select)
      (let ((outside current))
        ((%call/ec
          (lambda (raw)
            (define (handler condition)
              (let ((inside current))
                (travel! outside)
                (let ((clause (select condition)))
                  (when clause (%throw raw clause)))
                (travel! inside)
                (call-handler condition (extent-origin inside) #t)))
            (let ((result ($with-exception-handler handler body)))
              (lambda () result)))))))

    ;;; Parameters
    ;;
    ;; A parameter is a plain procedure, so that cp0 can inline it. (p) reads the value, and (p v)
    ;; converts and sets it. `parameterize` must do those two steps apart, and calls (p request v)
    ;; with a record that no program can make. The current ports and cp0's `make-parameter` follow
    ;; the same protocol.

    (define-record-type request
      (make-request store? seen?)
      request?
      (store? request-store?)
      (seen? request-seen? set-request-seen!))

    (define store-request (make-request #t #f))

    (define ($%request-to-store? request)
      (unless (request? request) (%fail 'parameter "expected at most one argument"))
      (set-request-seen! request #t)
      (request-store? request))

    (define (new-parameter value convert)
      (define parameter
        (case-lambda
          (() value)
          ((new) (set! value (convert new)))
          ((request new) (if ($%request-to-store? request) (set! value new) (convert new)))))
      parameter)

    (define $make-parameter
      (case-lambda
        ((value) (new-parameter value (lambda (new) new)))
        ((value convert)
         (check-procedures 'make-parameter convert)
         (new-parameter (convert value) convert))))

    ;; The test of arity keeps nearly every other procedure from being called at all.
    (define (convert-for parameter value)
      (let* ((request (make-request #f #f))
             (converted (and (procedure? parameter)
                             (%accepts? parameter 0) (%accepts? parameter 1) (%accepts? parameter 2)
                             (not (%accepts? parameter 3))
                             (parameter request value))))
        (if (request-seen? request)
            converted
            (%fail-type 'parameterize "a parameter" parameter))))

    (define (convert-all parameters values)
      (if (null? parameters)
          '()
          (let ((first (convert-for (car parameters) (car values))))
            (cons first (convert-all (cdr parameters) (cdr values))))))

    (define ($%bind-parameters parameters values thunk)
      (let bind ((parameters parameters) (values (convert-all parameters values)))
        (if (null? parameters)
            (thunk)
            (let ((parameter (car parameters))
                  (hidden (car values)))
              (define (swap!)
                (let ((visible (parameter)))
                  (parameter store-request hidden)
                  (set! hidden visible)))
              (wind swap! (lambda () (bind (cdr parameters) (cdr values))) swap! 'binding)))))

    ;; Version 0.1.0 printed parameters that take only (p), (p 'convert v) and (p 'set! v).
    (define ($%parameterize parameters values thunk)
      (define (adapt parameter)
        (if (and (procedure? parameter) (%accepts? parameter 2) (not (%accepts? parameter 1)))
            (case-lambda
              (() (parameter))
              ((new) (parameter 'set! (parameter 'convert new)))
              ((request new) (parameter (if ($%request-to-store? request) 'set! 'convert) new)))
            parameter))
      ($%bind-parameters (map adapt parameters) values thunk))

    ;;; Promises
    ;;
    ;; A state is (done . value), (delay . thunk) or (delay-force . thunk). The promises of a
    ;; delay-force chain come to share one state, so forcing the chain takes constant space.

    (define-record-type promise
      (new-promise private:state)
      $promise?
      (private:state promise-state set-promise-state!))

    (define ($%delay thunk) (new-promise (cons 'delay thunk)))

    (define ($%delay-force thunk) (new-promise (cons 'delay-force thunk)))

    (define ($make-promise value)
      (if ($promise? value) value (new-promise (cons 'done value))))

    (define (advance! promise kind result)
      (let ((state (promise-state promise)))
        ;; The thunk may have forced its own promise, and then that value stands.
        (cond ((eq? (car state) 'done) #f)
              ((eq? kind 'delay)
               (set-car! state 'done)
               (set-cdr! state result))
              (($promise? result)
               (set-car! state (car (promise-state result)))
               (set-cdr! state (cdr (promise-state result)))
               (set-promise-state! result state))
              (else (%fail-type 'delay-force "a promise" result)))))

    (define ($force promise)
      (if ($promise? promise)
          (let* ((state (promise-state promise))
                 (kind (car state)))
            (if (eq? kind 'done)
                (cdr state)
                (begin
                  (advance! promise kind ((cdr state)))
                  ($force promise))))
          promise))))
