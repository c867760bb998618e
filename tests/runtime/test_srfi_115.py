"""SRFI 115: every name and form, and random patterns against Python's `re`."""

import random
import re

from library_checks import BLAMED, blames, results

from support import build_scheme, check_expressions, run

PRELUDE = f"""
(import (scheme base) (scheme write) (scheme regex) (srfi 115) (srfi 14))
{BLAMED}
(define (found re text . span)
  (let ((match (apply regexp-search re text span))) (and match (regexp-match->list match))))
(define (whole re text)
  (let ((match (regexp-matches re text))) (and match (regexp-match->list match))))
(define (members re text) (apply string-append (regexp-extract re text)))
(define (sizes texts) (map string-length texts))
(define (places re text) (regexp-replace-all re text "|"))
(define (count re text) (regexp-fold re (lambda (i match text n) (+ n 1)) 0 text))
(define many (make-string 200000 #\\a))
(define flags (make-string 40001 #\\x1f1e6))
(define (noise size)
  (do ((i 0 (+ i 1)) (seed 1 (modulo (* seed 48271) 2147483647))
       (chars '() (cons (if (odd? seed) #\\a #\\b) chars)))
      ((= i size) (list->string chars))))
"""

CHECKS = r"""
(let ((re (rx "a" ,@'("b") ,"c"))) (list (regexp? re) (eq? re (regexp re)) (regexp->sre re)))
  => (#t #t (: "a" "b" "c"))
(map valid-sre? '("" (or) (* "a") (*) nosuch (/ "a") (= -1 "a") (: . 1) 1 ()))
  => (#t #t #t #t #f #f #f #f #f #f)
(let ((ring (list ': 1))) (set-car! (cdr ring) ring) (valid-sre? ring)) => #f
(char-set->sre (string->char-set "abcx")) => (/ "ac" "xx")
(let ((sre (string #\a))) (found sre "ab") (string-set! sre 0 #\b) (found sre "ab")) => ("b")
(do ((i 0 (+ i 1))) ((or (= i 999) (not (found (number->string i) (number->string i)))) i)) => 999
(let ((letters (do ((i 0 (+ i 1)) (all '() (cons (string (integer->char (+ i 20000)) #\a) all)))
  ((= i 600) all)))) (count `(or "😀" ,@letters) (apply string-append "😀😁" letters))) => 601
(list (regexp-matches? "b" "abc" 1 2) (regexp-matches? "b" "abc" 1) (regexp-match? "b"))
  => (#t #f #f)
(list (found '(or "a" "ab") "ab") (found '(: (or "a" "ab") (?? "b")) "ab")) => (("ab") ("a"))
(whole '(: ($ (*? any)) ($ (** 1 2 "b"))) "abbb") => ("abbb" "ab" "bb")
(found '(seq (zero-or-more "a") (one-or-more "b") (optional "c") (exactly 2 "d") (at-least 1 "e")
  (repeated 1 2 "f") (non-greedy-optional "g") (non-greedy-zero-or-more "g")
  (non-greedy-repeated 1 2 (submatch (|\|| "g" "h")))) "abddefgg") => ("abddefg" "g")
(let ((m (regexp-search '(: (or (-> x "a") (submatch-named x "b")) (w/nocapture ($ "c"))) "-bc")))
  (list (regexp-match-count m) (regexp-match-submatch m 'x) (regexp-match-submatch-start m 2)
  (regexp-match-submatch-end m 0) (regexp-match-submatch-start m 1))) => (2 "b" 1 3 #f)
(map (lambda (re) (members re "aZǅé9٣_+ \t")) '(lower upper title alpha num alnum punct symbol))
  => ("aé" "Z" "ǅ" "aZǅé" "9٣" "aZǅé9٣" "_" "+")
(map (lambda (re) (members re "aé \n")) '(any nonl ascii graph space print cntrl xdigit))
  => ("aé \n" "aé " "a \n" "aé" " \n" "aé \n" "\n" "a")
(map (lambda (re) (members re "abcéZ")) `(("ca") (char-set "b") (/ #\a "béé") (~ ("ab"))
  (- alpha "a" upper) (& lower (~ #\b)) (&) (or) ,char-set:upper-case (w/ascii (~ "a"))
  (w/ascii (w/unicode lower)))) => ("ac" "b" "abé" "céZ" "bcé" "acé" "abcéZ" "" "Z" "bcZ" "abcé")
(map (lambda (re) (members re "ςΣkK\x212a;")) '((w/nocase "ς") (w/nocase (/ "jl"))
  (w/ascii (w/nocase "k")) (w/nocase (~ "k")) (w/nocase (w/case "k")) (w/nocase upper)))
  => ("ςΣ" "kKKELVIN" "kK" "ςΣ" "k" "ςΣkKKELVIN")
(map (lambda (re) (places re "a\r\nb\r")) '(bos eos bol eol))
  => ("|a\r\nb\r" "a\r\nb\r|" "|a\r\n|b\r|" "a|\r\nb|\r|")
(map (lambda (re) (places re "aé_ .")) '(bow eow nwb (w/ascii eow) word (word "a") (word+ any)))
  => ("|aé_ ." "aé_| ." "a|é|_ |.|" "a|é_| ." "| ." "aé_ ." "| .")
(found '(: bos (neg-look-behind any) "b" eos) "abc" 1 2) => ("b")
(sizes (regexp-extract 'grapheme
  "e\x301;\r\n\x1112;\x1161;\x11ab;한\x1f1e6;\x1f1e7;\x1f1e8;\x1f468;\x200d;\x1f469;\x600;a\n"))
  => (2 2 3 1 2 1 3 2 1)
(list (count 'bog "e\x301;a") (count 'eog "e\x301;a") (count '(w/ascii grapheme) "\r\n")) => (2 2 2)
(found '(: (look-behind ($ (+ "a")) "b") (look-ahead ($ (* any))) "c") "aabcd") => ("c" "aa" "cd")
(found '(: (-> w (+ alpha)) " " (w/nocase (backref w))) "a bé BÉ") => ("bé BÉ" "bé")
(found '(: ($ any) "-" any (look-behind (backref 1)) (* ($ (* "x")) (backref 2))) "a-b-b")
  => ("b-b" "b" "")
(regexp-fold 'num (lambda (i m s seed) (cons i seed)) '() "a1b22c" (lambda (i m s seed)
  (cons (list i m) seed)) 1 6) => ((5 #f) 4 2 1)
(list (regexp-extract '(* num) "a12b3") (regexp-split '(* num) "a12b3") (regexp-split "," ""))
  => (("12" "3") ("a" "b" "") (""))
(map (lambda (text) (regexp-partition '(* num) text)) '("" "1a" "a1"))
  => (("") ("" "1" "a") ("a" "1"))
(list (regexp-replace "a" "banana" "-" 2 #f 1) (regexp-replace "x" "banana" "-" 1 3))
  => ("nan-" "an")
(regexp-replace '(: ($ "b") (? (-> x "x"))) "abc" `(post 1 x pre ,(lambda (m) "!"))) => "acba!c"
(list (places '(* "a") "baac") (regexp-replace-all "a" "banana" 0 1 4)) => ("|b|c|" "ana")
(let ((again #f) (rounds '()) (re '(: (* "a") "b" (look-ahead))))
  (let ((n (regexp-fold re (lambda (i m s n) (call/cc (lambda (k) (unless again (set! again k))))
  (+ n 1)) 0 (string-append (make-string 99 #\a) " ab ab ab"))))
  (set! rounds (cons n rounds)) (if (null? (cdr rounds)) (again #f) rounds))) => (3 3)
(cond-expand ((and regexp-non-greedy regexp-look-around regexp-backrefs regexp-unicode) 1)) => 1
""".replace("KELVIN", "\N{KELVIN SIGN}")

# Each would run for hours if it took quadratic time.
LINEAR = r"""
(count '(: (* (* "a")) "b") many) => 0
(count '(: "a" (* "a") "b") many) => 0
(count '(or "a" (: (* "a") "b")) many) => 200000
(count '(: (look-ahead (* "a") eos) (look-behind bos (* "a")) "a") many) => 200000
(count '(: (look-ahead ($ (* "a"))) (neg-look-ahead (+ (+ "a")) "b") "c") many) => 0
(sizes (whole '(or (: (* (or "a" "aa")) "b") (: ($ (*? any)) "a")) many)) => (200000 199999)
(count 'grapheme flags) => 20001
(sizes (found '(: "c" (* any) "a" (= 16 any) "c")
  (string-append "c" (noise 40000) (make-string 17 #\a) "c"))) => (40019)
"""

WRONG = """
(regexp 1)
(regexp 'nosuch)
(regexp '(nosuch "a"))
(regexp '("a" "b"))
(regexp '(/ "za"))
(regexp '(/ 1))
(regexp '(~ "ab"))
(regexp '(-))
(regexp '(** 2 1 "a"))
(regexp '(-> 1 "a"))
(regexp '(backref 1))
(regexp '(= 2000 (= 2000 "")))
(regexp->sre 1)
(char-set->sre "a")
(regexp-matches "a" 1)
(regexp-matches? 1 "a")
(regexp-search "a" "a" 2)
(regexp-fold "a" 1 0 "a")
(regexp-extract "a" "a" 0 2)
(regexp-split "a" 'a)
(regexp-partition "a" "a" 1 0)
(regexp-replace "a" "b" 1)
(regexp-replace "a" "a" "" 0 #f -1)
(regexp-replace-all "a" "a" #\\b)
(regexp-replace-all "a" "a" values)
(regexp-match-count #f)
(regexp-match->list #f)
(regexp-match-submatch (regexp-search "a" "a") 1)
(regexp-match-submatch-start (regexp-search "a" "a") 'x)
(regexp-match-submatch-end #f 0)
"""


def test_every_name():
    check_expressions(results(CHECKS) + results(LINEAR) + blames(WRONG), PRELUDE, ["-O0"])


# For each pattern and text, prints the spans of all the matches and their groups. It does so twice:
# the second time behind a prefix that wastes so much work that the memo is in use.
SPANS = r"""
(import (scheme base) (scheme read) (scheme write) (srfi 115))
(define (show-spans re text skip)
  (define (show match)
    (do ((i 0 (+ i 1))) ((> i (regexp-match-count match)))
      (let ((from (regexp-match-submatch-start match i)) (to (regexp-match-submatch-end match i)))
        (display (if from (list (- from skip) (- to skip)) '(-1 -1))))))
  (regexp-fold re (lambda (i m s none) (when (>= (regexp-match-submatch-start m 0) skip) (show m)))
               #f text)
  (newline))
(do ((sre (read) (read))) ((eof-object? sre))
  (let ((text (read)))
    (show-spans sre text 0)
    (show-spans `(or (: (+ "z") "!") ,sre) (string-append (make-string 99 #\z) "\n" text) 100)))
"""

ATOMS = [
    *[(f'"{text}"', text) for text in ("a", "a", "b", "b", "ab", "λ", " ", "")],
    *[('("ab")', "[ab]"), ('("bλ ")', "[bλ ]"), ("bol", "^"), ("eol", "$"), ("eos", r"\Z")],
    *[("bow", r"\b(?=\w)"), ("eow", r"\b(?<=\w)")],
    *[('(look-behind "a")', "(?<=a)"), ('(neg-look-behind ("ab") "b")', "(?<![ab]b)")],
]
UNARY = [
    *[("*", "(?:{})*"), ("+", "(?:{})+"), ("?", "(?:{})?"), ("** 1 3", "(?:{}){{1,3}}")],
    *[("*?", "(?:{})*?"), ("??", "(?:{})??"), ("$", "({})"), ("$", "({})"), ("$", "({})")],
    *[("look-ahead", "(?={})"), ("neg-look-ahead", "(?!{})")],
]


def random_pattern(chance, depth):
    """An SRE, and the same pattern in Python's notation."""
    roll = chance.random()
    if depth == 0 or roll < 0.1:
        return chance.choice(ATOMS)
    sre, text = random_pattern(chance, depth - 1)
    if roll < 0.5:
        operator, template = chance.choice(UNARY)
        return f"({operator} {sre})", template.format(text)
    sre2, text2 = random_pattern(chance, depth - 1)
    if roll < 0.8:
        return f"(: {sre} {sre2})", text + text2
    return f"(or {sre} {sre2})", f"(?:{text}|{text2})"


def python_spans(pattern, text, longest):
    # The longest match is the first that leaves the least of the text.
    tails = [rf"(?=[\s\S]{{{left}}}\Z)" for left in range(len(text) + 1)] if longest else [""]
    patterns = [re.compile(pattern + tail, re.MULTILINE) for tail in tails]
    spans, at, previous_end = [], 0, -1
    while at <= len(text):
        match = next(filter(None, (each.match(text, at) for each in patterns)), None)
        if match and match.end() > previous_end:
            spans += match.regs
            previous_end = match.end()
        at = match.end() if match and match.end() > at else at + 1
    return "".join(f"({start} {end})" for start, end in spans)


def test_random_patterns(tmp_path):
    chance = random.Random(115)
    cases = [
        (*random_pattern(chance, 4), "".join(chance.choices("aaabbλ \n", k=chance.randrange(8))))
        for _ in range(1500)
    ]
    stdin = "".join(f'{sre} "{text}"\n' for sre, _, text in cases)
    lines = run([build_scheme(SPANS, tmp_path)], stdin=stdin).stdout.splitlines()
    faults = []
    for (sre, pattern, text), *given in zip(cases, lines[::2], lines[1::2], strict=True):
        expected = python_spans(pattern, text, longest="*?" not in sre and "??" not in sre)
        if given != [expected, expected]:
            faults.append(f"{sre} in {text!r} gave {given}, not {expected}")
    assert not faults, "\n".join(sorted(faults, key=len)[:10])
