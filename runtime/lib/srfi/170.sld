;; SRFI 170: POSIX, to the specification of Olin Shivers, John Cowan and Harold Ancell.
(define-library (srfi 170)
  (export posix-error? posix-error-name posix-error-message
          open-file binary-input textual-input binary-output textual-output
          buffer-none buffer-block buffer-line
          open/append open/create open/exclusive open/nofollow open/truncate terminal?
          create-directory create-fifo create-hard-link create-symlink read-symlink rename-file
          delete-directory set-file-owner owner/unchanged group/unchanged
          set-file-times time/now time/unchanged truncate-file set-file-mode real-path file-space
          file-info file-info? file-info:device file-info:inode file-info:mode file-info:nlinks
          file-info:uid file-info:gid file-info:rdev file-info:size file-info:blksize
          file-info:blocks file-info:atime file-info:mtime file-info:ctime
          file-info-directory? file-info-fifo? file-info-symlink? file-info-regular?
          file-info-socket? file-info-device?
          directory-files make-directory-files-generator
          open-directory read-directory close-directory
          temp-file-prefix create-temp-file call-with-temporary-filename
          umask set-umask! current-directory set-current-directory! pid
          user-uid user-gid user-effective-uid user-effective-gid
          set-environment-variable! delete-environment-variable! posix-time monotonic-time)
  ;; These are SRFI 19's, without which a time would be of no use.
  (export make-time time? time-type time-second time-nanosecond time-utc time-monotonic)
  (import (schemeopt primitives) (schemeopt syntax) (schemeopt internal arguments))
  (include "170/process.scm" "170/files.scm"))
