;; Needs constant space: `head` crosses the calls of the first loop, and is dead in the second.
;; max-rss-mb: 100
(define (grow more? n)
  (let ((head (list 0)))
    (let wait ()
      (if (more? head) (wait)))
    (let loop ((cell head) (i 0))
      (if (= i n)
          (car cell)
          (let ((next (list i)))
            (set-cdr! cell next)
            (loop next (+ i 1)))))))
(define v (vector grow null? not))
(write ((vector-ref v 0) (vector-ref v (length (command-line))) 20000000))
