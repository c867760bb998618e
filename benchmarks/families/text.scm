;; Characters, strings, symbols, ports, `read` and `write`.
(import (scheme base) (scheme char))

(define (count-chars wanted? text)
  (do ((i 0 (+ i 1)) (count 0 (if (wanted? (string-ref text i)) (+ count 1) count)))
      ((= i (string-length text)) count)))

(define (drain next port) (do ((item (next port) (next port))) ((eof-object? item)) (keep! item)))

(define (collect put)
  (let ((port (open-output-string))) (put port) (get-output-string port)))

(define (copy-chars text)
  (collect (lambda (port) (string-for-each (lambda (char) (write-char char port)) text))))

;; A copy, or Chez would convert its case in advance.
(define german
  (string-copy "Die Straße ist schön, und sie ist groß. Sie führt über den Fluss bis zur Stadt."))
(define japanese (list->string (tabulate 80 (lambda (i) (integer->char (+ #x65e5 (* 7 i)))))))

;; Calls `use` on one of those two, until it has had about n characters.
(define (on-phrase text use) (repeat (+ 1 (quotient n 80)) (lambda (i) (use text))))

(define (written value) (collect (lambda (port) (write value port))))

(sweep
 ("char-alphabetic?" (count-chars char-alphabetic? ascii))
 ("char-alphabetic?, Cyrillic" (count-chars char-alphabetic? cyrillic))
 ("char-whitespace?, Cyrillic" (count-chars char-whitespace? cyrillic))
 ("char-upcase, Cyrillic" (count-chars (lambda (char) (char=? char (char-upcase char))) cyrillic))
 ("string-upcase" (string-upcase ascii))
 ("string-downcase, Cyrillic" (string-downcase cyrillic))
 ("string-upcase, German" (on-phrase german string-upcase))
 ("string-ci=?" (string-ci=? ascii (string-upcase ascii)))
 ("string-ci=?, Cyrillic" (string-ci=? cyrillic (string-upcase cyrillic)))
 ("string-ci=?, German" (on-phrase german (lambda (text) (string-ci=? text (string-upcase text)))))
 ("string<?" (string<? ascii (string-copy ascii)))
 ("make-string" (make-string n #\a))
 ("substring" (repeat (- n 5) (lambda (i) (substring ascii i (+ i 5)))))
 ("string-append" (repeat n (lambda (i) (string-append (car words) ", " (cadr words)))))
 ("apply string-append" (apply string-append words))
 ("string->list" (string->list ascii))
 ("list->string" (list->string (string->list cyrillic)))
 ("string->utf8" (string->utf8 ascii))
 ("string->utf8, Cyrillic" (string->utf8 cyrillic))
 ("utf8->string" (utf8->string bytes))
 ("utf8->string, Cyrillic" (utf8->string (string->utf8 cyrillic)))
 ("string->symbol" (map string->symbol words))
 ("symbol->string" (map (lambda (word) (symbol->string (string->symbol word))) words))
 ("read-char" (drain read-char (open-input-string ascii)))
 ("read-char, Cyrillic" (drain read-char (open-input-string cyrillic)))
 ("read-char, Japanese"
  (on-phrase japanese (lambda (text) (drain read-char (open-input-string text)))))
 ("open-input-string" (repeat n (lambda (i) (read-char (open-input-string ascii)))))
 ("read-line" (drain read-line (open-input-string ascii)))
 ("read-line, Cyrillic" (drain read-line (open-input-string cyrillic)))
 ("read-u8" (drain read-u8 (open-input-bytevector bytes)))
 ("read of symbols" (drain read (open-input-string ascii)))
 ("read, Cyrillic" (drain read (open-input-string cyrillic)))
 ("write-char" (copy-chars ascii))
 ("write-char, Cyrillic" (copy-chars cyrillic))
 ("write-string" (collect (lambda (port) (write-string ascii port))))
 ("write-string, Cyrillic" (collect (lambda (port) (write-string cyrillic port))))
 ("write-string, Japanese"
  (on-phrase japanese (lambda (text) (collect (lambda (port) (write-string text port))))))
 ("write of a string, Cyrillic" (written cyrillic))
 ("write of pairs" (written pairs))
 ("write and read" (read (open-input-string (written (map list words pairs))))))
