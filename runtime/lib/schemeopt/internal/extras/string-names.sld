;; Other systems' names for procedures of SRFI 13.
(define-library (schemeopt internal extras string-names)
  (export (rename string-pad string-pad-left) (rename string-join string-intersperse))
  (import (srfi 13)))
