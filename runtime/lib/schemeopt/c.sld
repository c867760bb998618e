(define-library (schemeopt c)
  (import (schemeopt syntax))
  (export c-declare c-new c-ref c-set! c-cast c-sizeof c-errno))
