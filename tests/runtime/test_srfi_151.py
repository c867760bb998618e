"""Every name of SRFI 151."""

from calculator import table

from support import check_expressions

CHECKS = """
(bitwise-not 10) => -11
(list (bitwise-and) (bitwise-and 12) (bitwise-and 15 -4 6)) => (-1 12 4)
(list (bitwise-ior) (apply bitwise-ior '(1 2 8))) => (0 11)
(list (bitwise-xor) (bitwise-xor 3 10 1)) => (0 8)
(list (bitwise-eqv) (bitwise-eqv 5) (bitwise-eqv 12 10) (bitwise-eqv 12 10 1)) => (-1 5 -7 7)
(list (bitwise-nand 12 10) (bitwise-nor 12 10)) => (-9 -15)
(list (bitwise-andc1 12 10) (bitwise-andc2 12 10)) => (2 4)
(list (bitwise-orc1 12 10) (bitwise-orc2 12 10)) => (-5 -3)
(bitwise-and 1.0) => error
(list (arithmetic-shift 1 60) (arithmetic-shift -9 -1)) => (1152921504606846976 -5)
(list (bit-count 13) (bit-count -13) (bit-count (- (expt 2 100)))) => (3 2 100)
(map integer-length '(0 -1 255 -256 256)) => (0 0 8 8 9)
(bitwise-if #b1100 #b1010 #b0101) => 9
(list (bit-set? 1 2) (bit-set? 1000 -2) (bit-set? 0 2)) => (#t #t #f)
(bit-set? -1 1) => error
(list (copy-bit 2 0 #t) (copy-bit 0 -1 #f) (copy-bit 64 0 #t)) => (4 -2 18446744073709551616)
(copy-bit -1 0 #t) => error
(list (bit-swap 0 2 4) (bit-swap 0 2 5) (bit-swap 1 1 2)) => (1 5 2)
(list (any-bit-set? 3 6) (any-bit-set? 3 12)) => (#t #f)
(list (every-bit-set? 4 6) (every-bit-set? 7 6)) => (#t #f)
(map first-set-bit (list 0 1 40 -28 (expt 2 99))) => (-1 0 3 2 99)
(list (bit-field #b1101101 2 6) (bit-field -1 100 103) (bit-field 5 1 1)) => (11 7 0)
(bit-field 5 2 1) => error
(list (bit-field-any? #b1001 1 3) (bit-field-any? #b1001 1 4)) => (#f #t)
(list (bit-field-every? #b0110 1 3) (bit-field-every? #b0110 1 4)) => (#t #f)
(list (bit-field-clear 31 1 4) (bit-field-set 0 1 4)) => (17 14)
(list (bit-field-replace 31 #b1010 1 4) (bit-field-replace-same 31 #b1010 1 4)) => (21 27)
(list (bit-field-rotate #b0110 1 1 4) (bit-field-rotate #b0111 -1 1 4)) => (12 11)
(list (bit-field-rotate 5 3 2 2) (bit-field-rotate 1 -1 0 65)) => (5 18446744073709551616)
(list (bit-field-reverse 6 0 4) (bit-field-reverse 3 1 4) (bit-field-reverse -2 0 3)) => (6 9 -5)
(= (bit-field-reverse 1 0 200) (expt 2 199)) => #t
(list (bits->list 6) (bits->list 6 2) (bits->list 1 2)) => ((#f #t #t) (#f #t) (#t #f))
(list (bits->vector 6) (bits->vector 0) (bits->vector 1 2)) => (#(#f #t #t) #() #(#t #f))
(list (list->bits '(#f #t #t)) (vector->bits #(#t #f #f #t)) (bits) (bits #f #t)) => (6 9 0 2)
(= (list->bits (bits->list (expt 3 500))) (expt 3 500)) => #t
(bitwise-fold cons '() #b1101) => (#t #t #f #t)
(let ((all '())) (bitwise-for-each (lambda (b) (set! all (cons b all))) 6) all) => (#t #t #f)
(bitwise-unfold (lambda (i) (= i 6)) even? (lambda (i) (+ i 1)) 0) => 21
(let* ((next (make-bitwise-generator -2)) (a (next)) (b (next))) (list a b (next))) => (#f #t #t)
"""


def test_every_name():
    check_expressions(table(CHECKS), "(import (scheme base) (scheme write) (srfi 151))")
