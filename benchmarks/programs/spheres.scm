;; Traces rays through a scene of reflecting spheres, with a record for each vector.
(import (scheme base) (scheme inexact) (scheme read) (scheme write))

(define-record-type vec (vec3 x y z) vec? (x x) (y y) (z z))

(define-record-type sphere
  (make-sphere centre radius shine)
  sphere?
  (centre centre)
  (radius radius)
  (shine shine))

(define (add a b) (vec3 (+ (x a) (x b)) (+ (y a) (y b)) (+ (z a) (z b))))
(define (subtract a b) (vec3 (- (x a) (x b)) (- (y a) (y b)) (- (z a) (z b))))
(define (scale k a) (vec3 (* k (x a)) (* k (y a)) (* k (z a))))
(define (dot a b) (+ (* (x a) (x b)) (* (y a) (y b)) (* (z a) (z b))))
(define (unit a) (scale (/ 1.0 (sqrt (dot a a))) a))

(define light (unit (vec3 1.0 2.0 -1.5)))

(define (make-scene count)
  (do ((k 0 (+ k 1))
       (scene (list (make-sphere (vec3 0.0 -1001.0 0.0) 1000.0 0.25))
              (let ((angle (* 2.5 (inexact k))))
                (cons (make-sphere (vec3 (* 3.0 (cos angle)) (* 0.125 (inexact k))
                                         (+ 8.0 (* 3.0 (sin angle))))
                                   0.875
                                   0.5)
                      scene))))
      ((= k count) scene)))

;; How far along the ray the sphere is, or #f.
(define (distance-to s origin direction)
  (let* ((offset (subtract (centre s) origin))
         (along (dot offset direction))
         (gap (- (+ (square along) (square (radius s))) (dot offset offset))))
    (and (> gap 0.0)
         (let ((distance (- along (sqrt gap))))
           (and (> distance 1e-6) distance)))))

(define (nearest scene origin direction)
  (let loop ((scene scene) (hit #f) (least 1e9))
    (if (null? scene)
        (values hit least)
        (let ((distance (distance-to (car scene) origin direction)))
          (if (and distance (< distance least))
              (loop (cdr scene) (car scene) distance)
              (loop (cdr scene) hit least))))))

(define (brightness scene origin direction bounces)
  (let-values (((hit distance) (nearest scene origin direction)))
    (if hit
        (let* ((point (add origin (scale distance direction)))
               (normal (unit (subtract point (centre hit))))
               (onward (subtract direction (scale (* 2.0 (dot direction normal)) normal))))
          (let-values (((blocker ignored) (nearest scene point light)))
            (+ (if blocker 0.0 (max 0.0 (dot normal light)))
               (if (zero? bounces)
                   0.0
                   (* (shine hit) (brightness scene point onward (- bounces 1)))))))
        0.125)))

(define (main)
  (let* ((size (read))
         (scene (make-scene (read)))
         (total 0))
    (define (coordinate i) (- (/ (inexact i) (inexact size)) 0.5))
    (do ((row 0 (+ row 1)))
        ((= row size))
      (do ((column 0 (+ column 1)))
          ((= column size))
        (let ((direction (unit (vec3 (coordinate column) (coordinate row) 1.0))))
          (set! total
                (+ total
                   (exact (floor (* 100.0 (brightness scene (vec3 0.0 1.0 0.0) direction 3)))))))))
    (write (quotient total 100))
    (newline)))

(main)
