;; SRFI 132: sorting, to John Cowan's and Olin Shivers's specification.
;; Every sort works on a copy, so an ordering that raises or escapes leaves the caller's data as it
;; was.
(define-library (srfi 132)
  (export list-sorted? list-sort list-stable-sort list-sort! list-stable-sort!
          list-merge list-merge!
          vector-sorted? vector-sort vector-stable-sort vector-sort! vector-stable-sort!
          vector-merge vector-merge!
          list-delete-neighbor-dups list-delete-neighbor-dups!
          vector-delete-neighbor-dups vector-delete-neighbor-dups!
          vector-find-median vector-find-median! vector-select! vector-separate!)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments)
          (only (srfi 133) vector-reverse! vector-swap!))
  (include "132/merge-sort.scm" "132/sorting.scm" "132/selection.scm"))
