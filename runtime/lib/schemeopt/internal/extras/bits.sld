;; Other systems' names for the bitwise operations of SRFI 151.
(define-library (schemeopt internal extras bits)
  (export (rename bitwise-and logand) (rename bitwise-ior logior) (rename bitwise-ior logor)
          (rename bitwise-xor logxor) (rename bitwise-not lognot) (rename bit-count logcount)
          (rename bit-set? logbit?) (rename any-bit-set? logtest) (rename bitwise-ior bitwise-or)
          (rename arithmetic-shift ash) (rename arithmetic-shift bitwise-arithmetic-shift))
  (import (srfi 151)))
