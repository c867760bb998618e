;; Counted loops over the rows of a table. Their checks are made once, and they use vector
;; instructions.
(import (scheme base) (scheme read) (scheme write) (srfi 4))

(define size (read))
(define count (read))
(define rows (vector (make-f64vector size 1.0) (make-f64vector size 0.0)))
(define (cell row j) (f64vector-ref (vector-ref rows row) j))

(do ((step 0 (+ step 1))) ((= step count))
  (let ((from (modulo step 2)))
    (do ((j 1 (+ j 1))) ((= j (- size 1)))
      (f64vector-set! (vector-ref rows (- 1 from)) j
                      (* 0.5 (+ (cell from (- j 1)) (cell from (+ j 1))))))))
(write (exact (round (* 1000 (cell 0 100)))))
