;; Dispatch: a bytecode stack machine with `case` on opcodes, running Collatz and recursive calls.
(import (scheme base) (scheme write))

(define seed 90210)
(define (random n)
  (set! seed (modulo (* seed 48271) 2147483647))
  (modulo seed n))

(define mnemonics
  '(halt push load store add sub mul div rem less jump jump-zero dup swap call return))

(define (assemble source)
  (define (encode x)
    (if (symbol? x) (- (length mnemonics) (length (memq x mnemonics))) x))
  (apply bytevector (map encode source)))

(define (run code argument)
  (let ((stack (make-vector 64 0))
        (returns (make-vector 64 0))
        (slots (make-vector 4 0)))
    (vector-set! stack 0 argument)
    (let step ((pc 0) (sp 0) (rp 0))
      (define (operand) (bytevector-u8-ref code (+ pc 1)))
      (define (top) (vector-ref stack sp))
      (define (under) (vector-ref stack (- sp 1)))
      (define (push! x width) (vector-set! stack (+ sp 1) x) (step (+ pc width) (+ sp 1) rp))
      (define (combine! x) (vector-set! stack (- sp 1) x) (step (+ pc 1) (- sp 1) rp))
      (case (bytevector-u8-ref code pc)
        ((0) (top))
        ((1) (push! (operand) 2))
        ((2) (push! (vector-ref slots (operand)) 2))
        ((3) (vector-set! slots (operand) (top)) (step (+ pc 2) (- sp 1) rp))
        ((4) (combine! (+ (under) (top))))
        ((5) (combine! (- (under) (top))))
        ((6) (combine! (* (under) (top))))
        ((7) (combine! (quotient (under) (top))))
        ((8) (combine! (remainder (under) (top))))
        ((9) (combine! (if (< (under) (top)) 1 0)))
        ((10) (step (operand) sp rp))
        ((11) (step (if (zero? (top)) (operand) (+ pc 2)) (- sp 1) rp))
        ((12) (push! (top) 1))
        ((13) (let ((x (top)))
                (vector-set! stack sp (under))
                (vector-set! stack (- sp 1) x)
                (step (+ pc 1) sp rp)))
        ((14) (vector-set! returns rp (+ pc 2)) (step (operand) sp (+ rp 1)))
        ((15) (step (vector-ref returns (- rp 1)) sp (- rp 1)))
        (else (error "bad opcode at" pc))))))

;; The number of Collatz steps from the argument to 1.
(define collatz
  (assemble '(store 0
              push 1 load 0 less jump-zero 42                  ; 2
              load 1 push 1 add store 1                        ; 9
              load 0 push 2 rem jump-zero 33                   ; 16
              load 0 push 3 mul push 1 add jump 38             ; 23
              load 0 push 2 div                                ; 33
              store 0 jump 2                                   ; 38
              load 1 halt)))                                   ; 42

(define fibonacci
  (assemble '(call 3 halt
              dup push 2 less jump-zero 10 return              ; 3
              dup push 1 sub call 3                            ; 10
              swap push 2 sub call 3 add return)))             ; 16

(define (report label n) (display label) (display " ") (display n) (newline))

(let loop ((pass 0) (steps 0) (sum 0))
  (if (< pass 26000)
      (let* ((n (+ 1 (random 1000000)))
             (k (+ 8 (random 5))))
        (loop (+ pass 1) (+ steps (run collatz n)) (+ sum (run fibonacci k))))
      (begin (report "collatz" steps) (report "fibonacci" sum))))
