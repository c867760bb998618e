;; Searching for a string in another, in linear time.
(define-library (schemeopt internal string-search)
  (export search-string search-by-restarts restart-vector restart-step)
  (import (schemeopt primitives) (schemeopt syntax))
  (begin
    ;; The first index from `start` at which all of `pattern` occurs before `end`, or #f.
    ;;
    ;; The runtime skips quickly to each place where the first and last characters match. If the
    ;; comparisons there cost more than the skips have saved, the search goes on without skipping.
    (define (search-string text start end pattern)
      (let ((size (string-length pattern)))
        (let try ((from start) (compared 0))
          (let ((at (%string-find-ends text pattern from end)))
            (and at
                 (let compare ((i 1))
                   (cond ((>= i size) at)
                         ((char=? (string-ref text (+ at i)) (string-ref pattern i))
                          (compare (+ i 1)))
                         ((< compared (+ size (- at start))) (try (+ at 1) (+ compared i)))
                         (else (search-by-restarts text at end pattern char=?)))))))))

    ;; The same, by the algorithm of Knuth, Morris and Pratt.
    (define (search-by-restarts text start end pattern same?)
      (let* ((size (string-length pattern))
             (restarts (restart-vector pattern same? 0 size)))
        (let scan ((at start) (matched 0))
          (cond ((= matched size) (- at size))
                ((= at end) #f)
                (else (let ((c (string-ref text at)))
                        (scan (+ at 1) (restart-step pattern restarts c matched same? 0))))))))

    ;; Item i is how much of the pattern still matches when its character i has not, or -1 if the
    ;; character of the text cannot even begin a match.
    (define (restart-vector pattern same? start end)
      (let ((restarts (make-vector (- end start) -1)))
        ;; `border` is the length of the longest proper prefix that ends before character i.
        (let fill ((i 1) (border 0))
          (when (< i (- end start))
            (let ((c (string-ref pattern (+ start i))))
              (vector-set! restarts i
                           (if (same? c (string-ref pattern (+ start border)))
                               (vector-ref restarts border)
                               border))
              (fill (+ i 1) (restart-step pattern restarts c border same? start)))))
        restarts))

    ;; How much of the pattern matches after `c`, if `matched` characters did before it.
    (define (restart-step pattern restarts c matched same? start)
      (let retry ((matched matched))
        (if (or (< matched 0) (same? c (string-ref pattern (+ start matched))))
            (+ matched 1)
            (retry (vector-ref restarts matched)))))))
