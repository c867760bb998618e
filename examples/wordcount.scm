;; A slow program, for the profiler to look at: it counts made-up words.
(import (scheme base) (scheme process-context) (scheme write))

(define (make-word seed)
  (string-append "w" (number->string (modulo (* seed seed 7919) 1009))))

(define (make-words count)
  (let loop ((i 0) (words '()))
    (if (= i count)
        words
        (loop (+ i 1) (append words (list (make-word i)))))))

(define (tally word table)
  (let ((entry (assoc word table)))
    (cond (entry (set-cdr! entry (+ (cdr entry) 1)) table)
          (else (cons (cons word 1) table)))))

(define (count-words words)
  (do ((words words (cdr words))
       (table '() (tally (car words) table)))
      ((null? words) table)))

(define (rank word words)
  (let ((smaller 0))
    (for-each (lambda (other) (when (string<? other word) (set! smaller (+ smaller 1))))
              words)
    smaller))

(define (last-rank table words)
  (apply max (map (lambda (entry) (rank (car entry) words)) table)))

(let* ((words (make-words (string->number (cadr (command-line)))))
       (table (count-words words)))
  (write (list (length table) (last-rank table words)))
  (newline))
