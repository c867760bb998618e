;; The common operations of SRFIs 143 and 144, with the further names that Chez Scheme gives them.
(define-library (schemeopt internal extras machine-numbers)
  (export fixnum? fx+ fx- fx* fxquotient fxremainder fxabs fxmin fxmax fxand fxior fxxor fxnot
          fxzero? fxpositive? fxnegative? fxodd? fxeven? fx=? fx<? fx>? fx<=? fx>=?
          (rename fx=? fx=) (rename fx<? fx<) (rename fx>? fx>)
          (rename fx<=? fx<=) (rename fx>=? fx>=)
          flonum? fl+ fl- fl* fl/ flabs flmin flmax flsqrt flexp fllog flsin flcos flatan
          flfloor flceiling flround fltruncate flzero? fl=? fl<? fl>? fl<=? fl>=?
          (rename fl=? fl=) (rename fl<? fl<) (rename fl>? fl>)
          (rename fl<=? fl<=) (rename fl>=? fl>=) (rename flonum fixnum->flonum))
  (import (srfi 143) (srfi 144)))
