"""The fields of records have types by the place that makes them."""

from support import run_scheme, schemeopt

TWO_LISTS = """
(define-record-type link (make-link item rest) link? (item item set-item!) (rest rest))
(define (numbers n) (if (= n 0) #f (make-link (modulo n 7) (numbers (- n 1)))))
(define (names n) (if (= n 0) #f (make-link (number->string n) (names (- n 1)))))
(define (letters links) (if links (+ (string-length (item links)) (letters (rest links))) 0))
(define (exact links) (if links (and (exact-integer? (item links)) (exact (rest links))) #t))
(define count (length (read)))
(define some (numbers count))
"""


def test_a_field_has_the_type_of_its_own_site(tmp_path):
    text = TWO_LISTS + "(write (list (exact some) (letters (names count))))"
    (tmp_path / "p.scm").write_text(text)
    assert "string-length needs no check" in schemeopt("explain", tmp_path / "p.scm").stdout
    assert run_scheme(text, stdin="(a b c)").stdout == "(#t 3)"


def test_a_store_through_an_unknown_record_reaches_every_site():
    store = "(set-item! (guard (caught (#t caught)) (raise some)) 'x)"
    assert run_scheme(f"{TWO_LISTS}{store} (write (exact some))", stdin="(a b c)").stdout == "#f"
