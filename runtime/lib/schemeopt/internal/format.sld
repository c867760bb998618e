;; `format`, with the directives of SRFI 48 and the usual ones of Common Lisp.
;;
;; A template is parsed, then turned into text, and only then written, so a fault writes nothing.
(define-library (schemeopt internal format)
  (export format printf fprintf)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal pretty)
          (schemeopt internal spans))
  (include "format/templates.scm" "format/fields.scm" "format/directives.scm")
  (begin
    (define (text-port? port) (and (output-port? port) (textual-port? port)))

    (define (format-to-port who port template arguments)
      (write-string (format-text who template arguments #t) port))

    (define (format destination . rest)
      (cond ((string? destination) (format-text 'format destination rest #f))
            ((not (or (boolean? destination) (text-port? destination)))
             (%fail-type 'format "a template, a boolean or a textual output port" destination))
            ((null? rest) (%fail 'format "no template follows the destination" destination))
            ((not destination) (format-text 'format (car rest) (cdr rest) #f))
            (else (format-to-port 'format (if (port? destination) destination (current-output-port))
                                  (car rest) (cdr rest)))))

    (define (printf template . arguments)
      (format-to-port 'printf (current-output-port) template arguments))

    (define (fprintf port template . arguments)
      (unless (text-port? port) (%fail-type 'fprintf "a textual output port" port))
      (format-to-port 'fprintf port template arguments))))
