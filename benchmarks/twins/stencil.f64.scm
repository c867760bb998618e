;; Dense float arrays: five-point heat and wave stencils on grids whose rows are f64vectors.
(import (scheme base) (scheme write) (srfi 4))

(define seed 7)
(define (random n)
  (set! seed (modulo (* seed 48271) 2147483647))
  (modulo seed n))

(define (make-grid n)
  (let ((g (make-vector n)))
    (do ((i 0 (+ i 1))) ((= i n) g)
      (vector-set! g i (make-f64vector n 0.0)))))

(define (cell g i j) (f64vector-ref (vector-ref g i) j))
(define (set-cell! g i j x) (f64vector-set! (vector-ref g i) j x))

(define (random-grid n)
  (let ((g (make-grid n)))
    (do ((i 1 (+ i 1))) ((= i (- n 1)) g)
      (do ((j 1 (+ j 1))) ((= j (- n 1)))
        (set-cell! g i j (/ (random 1000) 1000.0))))))

(define (laplacian g i j)
  (- (+ (cell g (- i 1) j) (cell g (+ i 1) j) (cell g i (- j 1)) (cell g i (+ j 1)))
     (* 4 (cell g i j))))

(define (heat-step! old new rate)
  (let ((last (- (vector-length old) 1)))
    (do ((i 1 (+ i 1))) ((= i last))
      (do ((j 1 (+ j 1))) ((= j last))
        (set-cell! new i j (+ (cell old i j) (* rate (laplacian old i j))))))))

;; Overwrites the previous state with the next one.
(define (wave-step! previous now speed)
  (let ((last (- (vector-length now) 1)))
    (do ((i 1 (+ i 1))) ((= i last))
      (do ((j 1 (+ j 1))) ((= j last))
        (set-cell! previous i j
                   (+ (- (* 2 (cell now i j)) (cell previous i j))
                      (* (cell speed i j) 0.4 (laplacian now i j))))))))

(define (energy g)
  (let ((sum 0.0))
    (vector-for-each
     (lambda (row)
       (do ((j 0 (+ j 1))) ((= j (f64vector-length row)))
         (set! sum (+ sum (square (f64vector-ref row j))))))
     g)
    sum))

(define (heat n steps)
  (let loop ((step 0) (old (random-grid n)) (new (make-grid n)))
    (cond ((= step steps) (energy old))
          (else (heat-step! old new 0.2)
                (loop (+ step 1) new old)))))

(define (wave n steps)
  (let ((speed (random-grid n)))
    (let loop ((step 0) (now (random-grid n)) (previous (make-grid n)))
      (cond ((= step steps) (energy now))
            (else (wave-step! previous now speed)
                  (loop (+ step 1) previous now))))))

(define (report label x)
  (display label) (display " ") (display (exact (round (* x 1000)))) (newline))

(report "heat" (heat 250 1600))
(report "wave" (wave 200 1600))
