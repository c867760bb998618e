;; SRFI 115: regular expressions.
;;
;; An SRE is parsed into a tree, which becomes a graph of nodes, as in Thompson's construction.
;; Two engines run the graph. A DFA, built as the text demands, finds where most patterns match.
;; A backtracker does the rest: it finds submatches, and runs look-around and back references.
;; It remembers where it has failed, so that only a back reference can make it slower than linear.
(define-library (srfi 115)
  (export regexp rx regexp? valid-sre? regexp->sre char-set->sre
          regexp-matches regexp-matches? regexp-search
          regexp-fold regexp-extract regexp-split regexp-partition regexp-replace regexp-replace-all
          regexp-match? regexp-match-count regexp-match->list
          regexp-match-submatch regexp-match-submatch-start regexp-match-submatch-end)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments)
          (schemeopt internal char-sets) (schemeopt internal spans)
          (schemeopt internal string-search) (schemeopt internal unicode)
          (only (srfi 132) list-sort))
  (include "115/sets.scm" "115/parse.scm" "115/alphabet.scm" "115/graph.scm" "115/dfa.scm"
           "115/compile.scm" "115/backtrack.scm" "115/search.scm" "115/matches.scm"))
