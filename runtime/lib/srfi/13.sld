;; SRFI 13: strings. Each name that R7RS also has is R7RS's own binding, which follows both.
(define-library (srfi 13)
  (export string? make-string string string-length string-ref string-set! string-append
          string->list list->string string-copy string-copy! string-fill!
          string-map string-for-each string-upcase string-downcase
          ;; build.scm
          string-tabulate string-unfold string-unfold-right reverse-list->string string-join
          substring/shared string-take string-drop string-take-right string-drop-right
          string-pad string-pad-right string-replace xsubstring string-xcopy!
          string-concatenate string-concatenate/shared string-append/shared
          string-concatenate-reverse string-concatenate-reverse/shared
          ;; walk.scm
          string-fold string-fold-right string-for-each-index string-map!
          string-reverse string-reverse! string-upcase! string-downcase!
          string-titlecase string-titlecase!
          ;; select.scm
          string-every string-any string-index string-index-right string-skip string-skip-right
          string-count string-trim string-trim-right string-trim-both
          string-tokenize string-filter string-delete
          ;; compare.scm
          string-null? string-compare string-compare-ci
          string= string<> string< string> string<= string>=
          string-ci= string-ci<> string-ci< string-ci> string-ci<= string-ci>=
          string-hash string-hash-ci
          string-prefix-length string-prefix-length-ci string-suffix-length string-suffix-length-ci
          string-prefix? string-prefix-ci? string-suffix? string-suffix-ci?
          string-contains string-contains-ci
          ;; low-level.scm
          string-parse-start+end string-parse-final-start+end let-string-start+end
          check-substring-spec substring-spec-ok?
          make-kmp-restart-vector kmp-step string-kmp-partial-search)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal char-sets)
          (schemeopt internal arguments) (schemeopt internal hashes)
          (schemeopt internal spans) (schemeopt internal string-search))
  (include "13/build.scm" "13/walk.scm" "13/select.scm" "13/compare.scm" "13/low-level.scm"))
