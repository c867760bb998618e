;;; Opening files

(define textual-input 'textual-input)
(define binary-input 'binary-input)
(define textual-output 'textual-output)
(define binary-output 'binary-output)

(define buffer-block 'buffer-block)
(define buffer-line 'buffer-line)
(define buffer-none 'buffer-none)

(define open/append 1)
(define open/create 2)
(define open/exclusive 4)
(define open/nofollow 8)
(define open/truncate 16)

;; The choices are in the order of the runtime's enumeration.
(define (choice-number choice choices expected)
  (let ((rest (memq choice choices)))
    (if rest (- (length choices) (length rest)) (%fail-type 'open-file expected choice))))

(define-optional (open-file name type flags) ((mode #o666) (buffering buffer-block))
  (unless (and (%fixnum? flags) (<= 0 flags 31))
    (%fail-type 'open-file "a sum of the open/ constants" flags))
  (let* ((use (choice-number type '(textual-input binary-input textual-output binary-output)
                             "a type of port"))
         (flushing (choice-number buffering '(buffer-block buffer-line buffer-none)
                                  "a way of buffering"))
         (port (%open-file name use flags (checked-mode 'open-file mode))))
    (when (output-port? port) (%set-port-flushing! port flushing))
    port))

(define (terminal? port) (%port-is-terminal? port))

;;; Changing files

(define (checked-file who file)
  (if (or (string? file) (port? file)) file (%fail-type who "a string or a port" file)))

(define-optional (create-directory name) ((mode #o775))
  (%create-directory name (checked-mode 'create-directory mode)))

(define-optional (create-fifo name) ((mode #o664))
  (%create-fifo name (checked-mode 'create-fifo mode)))

(define (create-hard-link old new) (%create-hard-link old new))
(define (create-symlink target name) (%create-symlink target name))
(define (rename-file old new) (%rename-file old new))
(define (delete-directory name) (%delete-directory name))
(define (set-file-mode name mode) (%set-file-mode name (checked-mode 'set-file-mode mode)))

(define (truncate-file file size)
  (check-count 'truncate-file size)
  (%truncate-file (checked-file 'truncate-file file) size))

(define owner/unchanged -1)
(define group/unchanged -1)

(define (set-file-owner name user group)
  (check-type 'set-file-owner (lambda (id) (and (%fixnum? id) (<= -1 id #xfffffffe)))
              "the number of a user or a group" user group)
  (%set-file-owner name user group))

(define time/now 'time/now)
(define time/unchanged 'time/unchanged)

(define (time-setting time)
  (cond ((eq? time time/now) #t)
        ((eq? time time/unchanged) #f)
        ((and (time? time) (eq? (time-type time) time-utc))
         (cons (time-second time) (time-nanosecond time)))
        (else (%fail-type 'set-file-times "a time of type time-utc" time))))

(define set-file-times
  (case-lambda
    ((name) (%set-file-times name #t #t))
    ((name accessed modified)
     (%set-file-times name (time-setting accessed) (time-setting modified)))))

;;; Asking about files

(define (read-symlink name) (%read-symlink name))
(define (real-path name) (%real-path name))
(define (file-space file) (%file-space (checked-file 'file-space file)))

(define-record-type <file-info>
  (new-file-info device inode mode nlinks uid gid rdev size blksize blocks atime mtime ctime)
  file-info?
  (device file-info:device)
  (inode file-info:inode)
  (mode file-info:mode)
  (nlinks file-info:nlinks)
  (uid file-info:uid)
  (gid file-info:gid)
  (rdev file-info:rdev)
  (size file-info:size)
  (blksize file-info:blksize)
  (blocks file-info:blocks)
  (atime file-info:atime)
  (mtime file-info:mtime)
  (ctime file-info:ctime))

(define-optional (file-info file) ((follow? #t))
  (apply new-file-info
         (map (lambda (field) (if (pair? field) (pair->time field) field))
              (%file-status (checked-file 'file-info file) follow?))))

(define-syntax define-file-tests
  (syntax-rules ()
    ((_ (name type ...) ...)
     (begin
       (define (name info)
         (check-type 'name file-info? "a file-info record" info)
         (case (bitwise-and (file-info:mode info) #o170000) ((type ...) #t) (else #f)))
       ...))))

(define-file-tests
  (file-info-fifo? #o010000)
  (file-info-device? #o020000 #o060000)
  (file-info-directory? #o040000)
  (file-info-regular? #o100000)
  (file-info-symlink? #o120000)
  (file-info-socket? #o140000))

;;; Directories. All the names are read at once, so nothing stays open.

(define-optional (directory-files directory) ((dot-files? #f))
  (let keep ((names (%directory-names directory)))
    (cond ((null? names) '())
          ((if dot-files? (member (car names) '("." "..")) (char=? (string-ref (car names) 0) #\.))
           (keep (cdr names)))
          (else (cons (car names) (keep (cdr names)))))))

(define-record-type directory
  (new-directory private:names)
  directory?
  (private:names unread-names set-unread-names!)) ; #f once it is closed

(define-optional (open-directory name) ((dot-files? #f))
  (new-directory (directory-files name dot-files?)))

(define (checked-names who directory)
  (check-type who directory? "a directory object" directory)
  (or (unread-names directory) (%fail who "the directory is closed")))

(define (read-directory directory)
  (let ((names (checked-names 'read-directory directory)))
    (if (null? names) (eof-object) (begin (set-unread-names! directory (cdr names)) (car names)))))

(define (close-directory directory)
  (checked-names 'close-directory directory)
  (set-unread-names! directory #f))

(define-optional (make-directory-files-generator name) ((dot-files? #f))
  (let ((directory (open-directory name dot-files?)))
    (lambda () (read-directory directory))))

;;; Temporary files

(define temp-file-prefix
  (let ((folder (get-environment-variable "TMPDIR")))
    (make-parameter (string-append (if (member folder '(#f "")) "/tmp" folder)
                                   "/" (number->string (pid))))))

(define-optional (create-temp-file) ((prefix (temp-file-prefix)))
  (check-type 'create-temp-file string? "a string" prefix)
  (%create-temp-file (string-append prefix ".XXXXXX")))

(define (random-suffix)
  (let ((state (make-bytevector 32 0)))
    (%random-stir! state #f)
    (number->string (%random-integer state (expt 36 10)) 36)))

(define-optional (call-with-temporary-filename make) ((prefix (temp-file-prefix)))
  (define (exists? condition) (equal? (%posix-error-name condition) "EEXIST"))
  (check-procedures 'call-with-temporary-filename make)
  (check-type 'call-with-temporary-filename string? "a string" prefix)
  (let try ((tries-left 100))
    (when (= tries-left 0) (%fail 'call-with-temporary-filename "every name was refused" prefix))
    (let-values (((first . others) (guard (condition ((exists? condition) #f))
                                     (make (string-append prefix "." (random-suffix))))))
      (if first (apply values first others) (try (- tries-left 1))))))
