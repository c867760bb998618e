(export
 ;; These are R7RS's.
 make-vector vector vector-copy vector-append vector? vector-ref vector-length vector-map
 vector-for-each vector-set! vector-fill! vector-copy! vector->list list->vector
 vector->string string->vector

 vector-unfold vector-unfold-right vector-reverse-copy vector-concatenate vector-append-subvectors
 vector-empty? vector= vector-fold vector-fold-right vector-map! vector-count vector-cumulate
 vector-index vector-index-right vector-skip vector-skip-right vector-binary-search
 vector-any vector-every vector-partition
 vector-swap! vector-reverse! vector-reverse-copy! vector-unfold! vector-unfold-right!
 reverse-vector->list reverse-list->vector)
