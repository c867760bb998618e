;; MIT Scheme's names for the interaction environment, which textbooks pass to `eval`.
(define-library (schemeopt internal extras environments)
  (export system-global-environment (rename system-global-environment user-initial-environment))
  (import (schemeopt primitives) (schemeopt syntax))
  (begin
    (define system-global-environment (interaction-environment))))
