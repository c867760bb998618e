;; Syntax objects, as procedural macros see them under either expander.
;;
;; Lists, vectors and constants stand for themselves. An identifier is a record, whose `token` only
;; the expander that made it understands. That expander installs hooks while a transformer runs.
(define-library (schemeopt internal syntax-objects)
  (import (schemeopt primitives) (schemeopt syntax))
  (export $%make-identifier $%identifier-name $%identifier-token $%identifier?
          $%make-syntax-hooks $%swap-syntax-hooks!
          $%introduce $%datum->syntax $%syntax->datum $%generate-temporaries
          $%free-identifier=? $%bound-identifier=? $%syntax-violation $%gensym
          $%make-transformer $%transformer-kind $%transformer-procedure
          $%match-syntax $%fill-template)
  (include "syntax-objects/identifiers.scm" "syntax-objects/patterns.scm"))
