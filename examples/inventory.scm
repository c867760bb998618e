;; An inventory in SQLite, with an SQL function that is written in Scheme.
;; It needs SQLite's header and library (Debian: libsqlite3-dev).
(import (scheme base) (scheme char) (scheme write) (schemeopt c))

(c-declare (include "sqlite3.h") (link "sqlite3")
  "typedef ... sqlite3;
   typedef ... sqlite3_stmt;
   typedef ... sqlite3_context;
   typedef ... sqlite3_value;
   #define SQLITE_OK ...
   #define SQLITE_ROW ...
   #define SQLITE_DONE ...
   #define SQLITE_INTEGER ...
   #define SQLITE_UTF8 ...
   static void (*const SQLITE_TRANSIENT)(void *);

   int sqlite3_open(const char *, sqlite3 **);
   int sqlite3_close(sqlite3 *);
   const char *sqlite3_errmsg(sqlite3 *);
   int sqlite3_prepare_v2(sqlite3 *, const char *, int, sqlite3_stmt **, const char **);
   int sqlite3_bind_int64(sqlite3_stmt *, int, long long);
   int sqlite3_bind_text(sqlite3_stmt *, int, const char *, int, void (*)(void *));
   int sqlite3_step(sqlite3_stmt *);
   int sqlite3_finalize(sqlite3_stmt *);
   int sqlite3_column_count(sqlite3_stmt *);
   int sqlite3_column_type(sqlite3_stmt *, int);
   long long sqlite3_column_int64(sqlite3_stmt *, int);
   const char *sqlite3_column_text(sqlite3_stmt *, int);

   int sqlite3_create_function(sqlite3 *, const char *, int, int, void *,
                               void (*)(sqlite3_context *, int, sqlite3_value **),
                               void (*)(sqlite3_context *, int, sqlite3_value **),
                               void (*)(sqlite3_context *));
   const char *sqlite3_value_text(sqlite3_value *);
   void sqlite3_result_text(sqlite3_context *, const char *, int, void (*)(void *));")

(define database
  (let ((place (c-new "sqlite3 *")))
    (sqlite3_open ":memory:" place)
    (c-ref place 0)))

(define (expect status wanted)
  (unless (= status wanted) (error (sqlite3_errmsg database))))

(define (prepare sql arguments)
  (let ((place (c-new "sqlite3_stmt *")))
    (expect (sqlite3_prepare_v2 database sql -1 place #f) SQLITE_OK)
    (do ((statement (c-ref place 0)) (rest arguments (cdr rest)) (index 1 (+ index 1)))
        ((null? rest) statement)
      (if (string? (car rest))
          (sqlite3_bind_text statement index (car rest) -1 SQLITE_TRANSIENT)
          (sqlite3_bind_int64 statement index (car rest))))))

(define (current-row statement)
  (do ((index (- (sqlite3_column_count statement) 1) (- index 1))
       (row '() (cons (if (= (sqlite3_column_type statement index) SQLITE_INTEGER)
                          (sqlite3_column_int64 statement index)
                          (sqlite3_column_text statement index))
                      row)))
      ((< index 0) row)))

;; The rows of the result, each a list.
(define (query sql . arguments)
  (let ((statement (prepare sql arguments)))
    (dynamic-wind
     (lambda () #f)
     (lambda ()
       (let loop ((rows '()))
         (let ((status (sqlite3_step statement)))
           (cond ((= status SQLITE_ROW) (loop (cons (current-row statement) rows)))
                 (else (expect status SQLITE_DONE) (reverse rows))))))
     (lambda () (sqlite3_finalize statement)))))

;; SQLite keeps the procedure, and calls it during later queries.
(define (define-sql-function name convert)
  (define (callback context count arguments)
    (let ((text (sqlite3_value_text (c-ref arguments 0))))
      (sqlite3_result_text context (convert text) -1 SQLITE_TRANSIENT)))
  (expect (sqlite3_create_function database name 1 SQLITE_UTF8 #f callback #f #f) SQLITE_OK))

(define-sql-function "shout" string-upcase)
(query "create table stock (item text primary key, count integer)")
(for-each (lambda (entry) (apply query "insert into stock values (?, ?)" entry))
          '(("Maß" 3) ("bolt" 120) ("écrou" 8)))

(write (query "select shout(item), count from stock where count < ? order by count" 10))
(newline)
(guard (problem ((error-object? problem) (display (error-object-message problem)) (newline)))
  (query "insert into stock values ('bolt', 1)"))
(sqlite3_close database)
