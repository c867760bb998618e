"""SRFI 170, and running other programs."""

import resource
import subprocess

from library_checks import BLAMED, blames, results, unchecked_exports

from support import build_scheme, check_expressions, run_scheme

PRELUDE = rf"""
(import (scheme base) (scheme write) (scheme file) (scheme process-context) (scheme time) (srfi 170)
        (schemeopt extras))
{BLAMED}
(define folder (get-environment-variable "TMPDIR"))
(set-current-directory! folder)
(define-syntax errno
  (syntax-rules ()
    ((_ call) (guard (e ((and (posix-error? e) (file-error? e))
  (posix-error-name e))) call 'none))))
(define (put name flags text) (call-with-port (open-file name textual-output flags)
                                (lambda (port) (write-string text port))))
(define (get name) (call-with-port (open-file name textual-input 0) read-line))
(define (info name) (file-info name #t))
(define (permissions name) (modulo (file-info:mode (info name)) #o1000))
(define (shell script) (list "sh" "-c" script))
"""

FILES = r"""
(begin (set-umask! #o022) (put "a" open/create "one") (put "a" open/append "two") (get "a"))
  => "onetwo"
(begin (put "a" open/truncate "λ") (list (get "a") (file-info:size (info "a")) (umask)))
  => ("λ" 2 18)
(list (errno (put "a" (+ open/create open/exclusive) "")) (errno (put "b" 0 ""))) => (EEXIST ENOENT)
(list (errno (open-input-file "b")) (posix-error? (guard (e (#t e)) (car 1)))) => (ENOENT #f)
(guard (e (#t (cons (posix-error-message e) (error-object-irritants e)))) (rename-file "b" "c"))
  => ("rename-file: No such file or directory" "b" "c")
(map (lambda (buffering)
  (let ((port (open-file "b" binary-output (+ open/create open/truncate) #o600 buffering)))
  (write-u8 65 port) (let ((seen (get "b"))) (close-port port) seen)))
  (list buffer-none buffer-block)) => ("A" #<eof>)
(let ((port (open-file "b" textual-output open/truncate #o666 buffer-line)))
  (write-string "x\n" port) (list (get "b") (permissions "b") (terminal? port))) => ("x" 384 #f)
(call-with-port (open-file "b" binary-input 0) read-u8) => 120
(begin (create-directory "d") (create-fifo "d/pipe") (create-symlink "../a" "d/λ link")
  (create-hard-link "a" "d/.a") (list (directory-files "d") (directory-files "d" #t)))
  => (("pipe" "λ link") (".a" "pipe" "λ link"))
(let ((next (make-directory-files-generator "d"))) (next) (next) (next)) => #<eof>
(let* ((d (open-directory "d" #t)) (name (read-directory d))) (close-directory d) name) => ".a"
(map (lambda (name) (map (lambda (is?) (if (is? (file-info name #f)) 1 0))
  (list file-info? file-info-regular? file-info-directory? file-info-fifo? file-info-symlink?
  file-info-device? file-info-socket?))) '("a" "d" "d/pipe" "d/λ link" "/dev/null"))
  => ((1 1 0 0 0 0 0) (1 0 1 0 0 0 0) (1 0 0 1 0 0 0) (1 0 0 0 1 0 0) (1 0 0 0 0 1 0))
(list (read-symlink "d/λ link") (equal? (real-path "d/λ link")
  (string-append (current-directory) "/a"))
  (errno (open-file "d/λ link" textual-input open/nofollow))) => ("../a" #t ELOOP)
(equal? (process->string '("stat" "-c" "(%d %i %h %u %g %r %o %b)" "a"))
  (format "~a~%" (map (lambda (field) (field (info "d/λ link")))
  (list file-info:device file-info:inode file-info:nlinks file-info:uid file-info:gid
  file-info:rdev file-info:blksize file-info:blocks)))) => #t
(begin (set-file-times "a" (make-time time-utc 1 2) (make-time time-utc 3 4))
  (set-file-times "a" time/now time/unchanged)
  (list (> (time-second (file-info:atime (info "a"))) 2) (time? (file-info:ctime (info "a")))
  (map (lambda (part) (part (file-info:mtime (info "a"))))
  (list time-type time-second time-nanosecond))))
  => (#t #t (time-utc 4 3))
(begin (set-file-mode "a" #o640) (set-file-owner "a" owner/unchanged group/unchanged)
  (truncate-file "a" 9) (list (permissions "a") (file-info:size (info "a")))) => (416 9)
(let ((port (open-output-file "c"))) (write 1234 port) (truncate-file port 3)
  (list (file-info:size (info port)) (>= (file-space port) 0))) => (3 #t)
(begin (rename-file "c" "d/c") (list (file-exists? "c") (get "d/c"))) => (#f "123")
(list (errno (delete-directory "d")) (errno (create-directory "d")) (errno (directory-files "a"))
  (begin (create-directory "e" #o700) (delete-directory "e") (errno (info "e"))))
  => (ENOTEMPTY EEXIST ENOTDIR ENOENT)
(let ((a (create-temp-file)) (b (parameterize ((temp-file-prefix "d/t")) (create-temp-file))))
  (list (permissions a) (equal? (string-head a (string-length folder)) folder) (string-head b 4)))
  => (384 #t "d/t.")
(let ((tries 0)) (call-with-values (lambda () (call-with-temporary-filename (lambda (name)
  (set! tries (+ tries 1)) (case tries ((1) #f) ((2) (create-directory "d"))
  (else (values tries 'x))))))
  list)) => (3 x)
(begin (set-environment-variable! "λ" "a=b") (set-environment-variable! "SHOWN" "λ")
  (let ((value (get-environment-variable "λ"))) (delete-environment-variable! "λ")
  (list value (get-environment-variable "λ") (process->string (shell "printf $SHOWN")))))
  => ("a=b" #f "λ")
(equal? (process->string (shell "echo \"($PPID $(id -ru) $(id -rg) $(id -u) $(id -g))\""))
  (format "~a~%" (list (pid) (user-uid) (user-gid) (user-effective-uid) (user-effective-gid))))
  => #t
(list (<= (time-second (posix-time)) (current-second)) (> (time-second (posix-time)) 1e9)
  (eq? (time-type (monotonic-time)) time-monotonic)) => (#t #t #t)
"""

PROGRAMS = r"""
(process->string '("printf" "[%s]" "a b" "$HOME;*" "" "λ")) => "[a b][$HOME;*][][λ]"
(map (lambda (script) (run-process (shell script))) '("true" "exit 3" "kill -9 $$")) => (0 3 -9)
(list (errno (run-process '("./no such program"))) (errno (open-process '("./d"))))
  => (ENOENT EACCES)
(let ((text (make-string 300000 #\λ))) (equal? (process->string '("cat") text) text)) => #t
(process->string '("head" "-c" "2") (make-bytevector 300000 255)) => "��"
(guard (e (#t (error-object-irritants e))) (process->string '("false"))) => (("false") 1)
(let ((p (open-process '("cat")))) (write-string "a\n" (process-stdin p))
  (write-u8 200 (process-stdin p))
  (flush-output-port (process-stdin p))
  (let* ((line (read-line (process-stdout p))) (byte (read-u8 (process-stdout p))))
  (list line byte (process? p) (process-stderr p) (process-wait p) (process-wait p))))
  => ("a" 200 #t #f 0 0)
(let ((p (open-process (shell "echo $$ >&2") '(stderr))))
  (list (= (string->number (read-line (process-stderr p))) (process-id p)) (process-wait p)))
  => (#t 0)
(let ((p (open-process '("cat")))) (process-kill p) (process-wait p) (process-kill p)
  (process-wait p))
  => -15
(let ((p (open-process '("yes") '(stdout)))) (close-port (process-stdout p)) (process-wait p))
  => -13
(let* ((a (open-process '("cat"))) (b (open-process '("cat"))))
  (list (process-wait a) (process-wait b)))
  => (0 0)
(let ((start (current-jiffy))) (sleep 0) (sleep 1/100)
  (>= (- (current-jiffy) start) (/ (jiffies-per-second) 100))) => #t
"""

WRONG = r"""
(posix-error-name 'ENOENT)
(open-file 'a textual-input 0)
(open-file "a" 0 0)
(open-file "a" textual-input 32)
(open-file "a" textual-input 0 #o666 'fast)
(open-file "d" textual-input 0)
(create-directory "x" -1)
(create-directory "x\x0;y")
(create-directory "no/such")
(rename-file "a" 1)
(directory-files 'd)
(directory-files "no such")
(open-directory "no such")
(read-directory "d")
(file-info 1 #t)
(file-info "no such" #t)
(file-info (open-input-string "") #t)
(file-info-regular? "a")
(set-file-times "a" 1 2)
(set-file-owner "a" "root" 0)
(truncate-file "a" -1)
(create-temp-file "no/such")
(call-with-temporary-filename (lambda (name) #f))
(set-current-directory! "a")
(set-environment-variable! "a=b" "c")
(set-environment-variable! "a" #f)
(set-environment-variable! "a" "b\x0;")
(make-time time-utc 1000000000 0)
(terminal? 1)
(run-process "ls -l")
(run-process '())
(run-process '("echo" 1))
(run-process '("echo" "\x0;"))
(run-process '("./no such program"))
(open-process '("cat") '(input))
(process->string '("cat") 1)
(process-wait 1)
(sleep -1)
(sleep +nan.0)
"""


def test_results_and_errors(tmp_path):
    checks = results(FILES + PROGRAMS) + blames(WRONG)
    check_expressions(checks, PRELUDE, ["-O0"], env={"TMPDIR": str(tmp_path)})


def test_every_export_is_checked():
    assert not unchecked_exports([170], PRELUDE + FILES)


def test_output_comes_in_order():
    result = run_scheme('(display "a") (run-process (list "printf" "b")) (display "c")')
    assert result.stdout == "abc"


def test_dropped_pipes_are_closed(tmp_path):
    program = """(do ((i 0 (+ i 1))) ((= i 100) (display "done"))
                   (process-wait (open-process (list "true") '(stdin stdout stderr))))"""
    result = subprocess.run(
        [build_scheme(program, tmp_path)],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40)),
        capture_output=True,
        text=True,
    )
    assert (result.stdout, result.stderr) == ("done", "")
