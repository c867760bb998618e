;; Totals over the lines of logs, and the two ways to show them.
(define-library (summary)
  (export make-summary add-line! summary->json print-summary)
  (import (scheme base) (scheme comparator) (scheme hash-table) (scheme list) (scheme sort)
          (only (schemeopt extras) printf) (access-log))
  (begin
    (define-record-type summary
      (new-summary totals statuses hours paths clients)
      summary?
      (totals summary-totals)
      (statuses summary-statuses)
      (hours summary-hours)
      (paths summary-paths)
      (clients summary-clients))

    (define (make-summary)
      (define (counter) (make-hash-table equal-comparator))
      (new-summary (hash-table eq-comparator 'requests 0 'bytes 0 'unreadable 0)
                   (counter) (counter) (counter) (counter)))

    (define (add! counter key amount)
      (hash-table-update!/default counter key (lambda (total) (+ total amount)) 0))

    (define (add-line! summary line)
      (let ((request (parse-request line))
            (totals (summary-totals summary)))
        (cond (request
               (add! totals 'requests 1)
               (add! totals 'bytes (request-bytes request))
               (add! (summary-statuses summary) (request-status request) 1)
               (add! (summary-hours summary) (request-hour request) 1)
               (add! (summary-paths summary) (request-path request) 1)
               (add! (summary-clients summary) (request-client request) 1))
              ((not (string=? line "")) (add! totals 'unreadable 1)))))

    (define (by-key counter)
      (list-sort (lambda (a b) (<? default-comparator (car a) (car b)))
                 (hash-table->alist counter)))

    ;; The sort is stable, so equal counts stay in the order of their keys.
    (define (commonest counter limit)
      (take (list-sort (lambda (a b) (> (cdr a) (cdr b))) (by-key counter))
            (min limit (hash-table-size counter))))

    ;; Each is a name, and then pairs of a key and its count.
    (define (tables summary limit)
      `((statuses . ,(by-key (summary-statuses summary)))
        (hours . ,(by-key (summary-hours summary)))
        (paths . ,(commonest (summary-paths summary) limit))
        (clients . ,(commonest (summary-clients summary) limit))))

    (define (summary->json summary limit)
      (define (row->json row) `((key . ,(car row)) (count . ,(cdr row))))
      (append (hash-table->alist (summary-totals summary))
              (map (lambda (table) (cons (car table) (list->vector (map row->json (cdr table)))))
                   (tables summary limit))))

    (define (print-summary summary limit)
      (define (total name) (hash-table-ref (summary-totals summary) name))
      (define (print-row row)
        (printf "~7:d ~5,1f%  ~a~%" (cdr row) (/ (* 100 (cdr row)) (total 'requests)) (car row)))
      (printf "~:d request~:p, ~:d byte~:p, ~:d unreadable line~:p~%"
              (total 'requests) (total 'bytes) (total 'unreadable))
      (for-each (lambda (table)
                  (printf "~%~:(~a~)~%" (car table))
                  (for-each print-row (cdr table)))
                (filter (lambda (table) (pair? (cdr table))) (tables summary limit))))))
