;; What SRFIs 69 and 125 have in common, so that either can be imported beside the extras.
(define-library (schemeopt internal extras tables)
  (import (schemeopt internal tables))
  (include-library-declarations "../tables/shared-exports.scm"))
