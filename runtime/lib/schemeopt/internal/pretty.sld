;; Printing data as Scheme code is laid out. What is printed reads back as `write`'s output does.
(define-library (schemeopt internal pretty)
  (export pp pretty-text printed)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments))
  (begin
    (define line-width 79)

    ;; What (print datum port) writes.
    (define (printed print datum)
      (let ((port (open-output-string)))
        (print datum port)
        (get-output-string port)))

    (define (written datum) (printed write datum))

    (define (abbreviation datum)
      (and (pair? datum) (pair? (cdr datum)) (null? (cddr datum))
           (case (car datum)
             ((quote) "'")
             ((quasiquote) "`")
             ((unquote) ",")
             ((unquote-splicing) ",@")
             (else #f))))

    ;; What is left of `room` after the datum, on one line. It stops once that is negative.
    (define (room-after datum room)
      (cond ((< room 0) room)
            ((abbreviation datum)
             => (lambda (mark) (room-after (cadr datum) (- room (string-length mark)))))
            ((pair? datum)
             (let next ((rest datum) (room (- room 1)))
               (cond ((or (null? rest) (< room 0)) room)
                     ((pair? rest) (next (cdr rest) (- (room-after (car rest) room) 1)))
                     (else (room-after rest (- room 3))))))
            ((vector? datum) (room-after (vector->list datum) (- room 1)))
            (else (- room (string-length (written datum))))))

    ;; How many operands of a form with a body stay on its first line, or #f for any other list.
    (define (header-size form)
      (case (car form)
        ((begin case-lambda) 0)
        ((let) (if (and (pair? (cdr form)) (symbol? (cadr form))) 2 1))
        ((define define-syntax define-values define-record-type define-library lambda let* letrec
          letrec* let-values let*-values let-syntax letrec-syntax syntax-rules parameterize
          when unless case do guard)
         1)
        (else #f)))

    ;; The lines of the datum, each with its newline. Circular data take one line.
    (define (pretty-text datum)
      (define port (open-output-string))
      (define column 0)

      (define (put text)
        (write-string text port)
        (set! column (+ column (string-length text))))

      (define (break indent)
        (newline port)
        (set! column 0)
        (put (make-string (min indent line-width) #\space)))

      ;; `closers` counts the parentheses that will follow the datum.
      (define (fits? datum closers)
        (>= (room-after datum (- line-width column closers)) 0))

      (define (lay-out datum closers)
        (cond ((abbreviation datum) => (lambda (mark) (put mark) (lay-out (cadr datum) closers)))
              ((pair? datum) (lay-out-list datum closers))
              ((vector? datum) (put "#") (lay-out-list (vector->list datum) closers))
              (else (put (written datum)))))

      ;; A body is indented by two, and other operands line up under the first. Atoms fill lines.
      (define (lay-out-list items closers)
        (let* ((flat? (fits? items closers))
               (start column)
               (head (and (pair? items) (symbol? (car items)) (car items)))
               (header (and head (header-size items)))
               (hanging (and head (not header) (+ start 2 (string-length (written head)))))
               (hang? (and hanging (< hanging (quotient line-width 2))))
               (indent (cond (header (+ start 2)) (hang? hanging) (else (+ start 1))))
               (on-first-line (or header (if hang? 1 0))))
          (put "(")
          (let next ((rest items) (index 0) (after-atom? #f))
            (unless (null? rest)
              (let* ((item (if (pair? rest) (car rest) rest))
                     (later (if (pair? rest) (cdr rest) '()))
                     (closers (if (null? later) (+ closers 1) 0))
                     (atom? (not (or (pair? item) (vector? item)))))
                (cond ((= index 0))
                      ((or flat?
                           (<= index on-first-line)
                           (and atom? after-atom? (not header) (pair? rest)
                                (fits? item (+ closers 1))))
                       (put " "))
                      (else (break indent)))
                (unless (pair? rest) (put ". "))
                (lay-out item closers)
                (next later (+ index 1) atom?))))
          (put ")")))

      ;; Only a cycle can make the datum wider than `write` does.
      (let ((flat (written datum)))
        (if (< (room-after datum (string-length flat)) 0) (put flat) (lay-out datum 0)))
      (newline port)
      (get-output-string port))

    (define-optional (pp datum) ((port (current-output-port)))
      (unless (and (output-port? port) (textual-port? port))
        (%fail-type 'pp "a textual output port" port))
      (write-string (pretty-text datum) port))))
