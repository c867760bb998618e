;;; Reading source text, from the user's files and from the libraries that the program carries.

;; The forms of a file. The positions of their lists go into the table `places`.
(define (read-file path fold-case? places)
  (let ((source (call-with-port (%open-source path)
                                (lambda (port) (%read-source port fold-case?))))
        (file (string->symbol path)))
    (for-each (lambda (note) (hash-table-set! places (car note) (cons file (cdr note))))
              (cdr source))
    (car source)))

(define (read-shipped text)
  (let ((port (open-input-string (utf8->string text))))
    (do ((form (read port) (read port)) (forms '() (cons form forms)))
        ((eof-object? form) (reverse forms)))))

;; The path that `relative` names from the folder of the file `neighbour`.
(define (beside neighbour relative)
  (let search ((end (string-length neighbour)))
    (cond ((or (= end 0) (and (> (string-length relative) 0) (char=? (string-ref relative 0) #\/)))
           relative)
          ((char=? (string-ref neighbour (- end 1)) #\/)
           (string-append (substring neighbour 0 end) relative))
          (else (search (- end 1))))))

;; The carried texts are found by their paths, so each ../ must be carried out.
(define (shipped-beside neighbour relative)
  (if (and (> (string-length relative) 3) (string=? (substring relative 0 3) "../"))
      (let ((folder (beside neighbour "")))
        (shipped-beside (substring folder 0 (- (string-length folder) 1)) (string-copy relative 3)))
      (beside neighbour relative)))

(define (beside-position position relative)
  (if position (beside (symbol->string (car position)) relative) relative))

(define (first-file . paths)
  (and (pair? paths) (if (file-exists? (car paths)) (car paths) (apply first-file (cdr paths)))))

;; A file is looked for beside the one that names it, and then in the current folder.
(define (find-file relative context)
  (first-file (beside-position (context-position context) relative) relative))

(define (shipped-path context)
  (let ((kind (environment-kind (context-environment context))))
    (and (string? kind) kind)))

(define (include-files fold-case?)
  (lambda (context . names)
    (define (forms-of name)
      (cond ((not (string? name)) (malformed context))
            ((shipped-path context)
             => (lambda (path) (read-shipped (shipped-text (shipped-beside path name)))))
            ((find-file name context)
             => (lambda (path)
                  (read-file path fold-case? (or (context-places context) (make-table)))))
            (else (fault context name "cannot find the file"))))
    (when (> (context-work context) deepest-include)
      (fault context (car names) "a file seems to include itself"))
    (apply append (map forms-of names))))

;; Reading is slow, so it gets a lower limit on the work that led to it.
(define deepest-include 200000)
