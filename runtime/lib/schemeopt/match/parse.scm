;; From a pattern to a tree, whose nodes emit.scm describes.
;;
;;     (x 'a x)  =>  (emit-pair (emit-bind x) (emit-pair (emit-same 'a) (emit-pair (emit-same x) ...
;;
;; A macro cannot return a result to another. So each takes a continuation (k operand ...), and
;; expands into (k operand ... tree seen). `seen` is ((old ...) (new ...)), the variables met so
;; far. The new ones are those since the start of the pattern, or of the enclosing alternative.

;; (match-pattern pattern seen k)
(define-syntax match-pattern
  (syntax-rules ::: (_ quote struct object ... ___ ..1 **1 ..= =.. ..* *.. ***)
    ((_ 'datum seen (k :::)) (k ::: (emit-same 'datum) seen))
    ;; These two are good names for variables, so they are keywords only at the start of a list.
    ((_ (struct type p :::) seen k) (match-list ($ type p :::) #t seen k))
    ((_ (object type (field p) more :::) seen k) (match-list (@ type (field p) more :::) #t seen k))
    ((_ (p . q) seen k) (match-list (p . q) #t seen k))
    ((_ () seen (k :::)) (k ::: (emit-null) seen))
    ((_ #(p :::) seen k) (match-list (p :::) #f seen (add-node (emit-vector) k)))
    ((_ _ seen (k :::)) (k ::: (emit-any) seen))
    ((_ ... seen k) (syntax-error "in a pattern, ... must follow what it repeats"))
    ((_ ___ seen k) (syntax-error "in a pattern, ___ must follow what it repeats"))
    ((_ ..1 seen k) (syntax-error "in a pattern, ..1 must follow what it repeats"))
    ((_ **1 seen k) (syntax-error "in a pattern, **1 must follow what it repeats"))
    ((_ ..= seen k) (syntax-error "malformed pattern: expected (pattern ..= count)"))
    ((_ =.. seen k) (syntax-error "malformed pattern: expected (pattern =.. count)"))
    ((_ ..* seen k) (syntax-error "malformed pattern: expected (pattern ..* least most)"))
    ((_ *.. seen k) (syntax-error "malformed pattern: expected (pattern *.. least most)"))
    ((_ *** seen k) (syntax-error "malformed pattern: expected (path *** pattern)"))
    ;; As a pattern of `syntax-rules`, the atom matches () only if it is a variable. A constant
    ;; does not, and nor does a variable that has been seen, since those are made literals.
    ((_ atom ((old :::) (new :::)) (k :::))
     (let-syntax ((if-new (syntax-rules (old ::: new :::)
                            ((_ atom yes no) yes)
                            ((_ other yes no) no))))
       (if-new ()
               (k ::: (emit-bind atom) ((old :::) (new ::: atom)))
               (k ::: (emit-same atom) ((old :::) (new :::))))))))

;; (match-list pattern start? seen k), where the pattern is a whole list if `start?`, and otherwise
;; the rest of one. The rest may begin with a keyword too, since (a . (? odd?)) reads as (a ? odd?).
(define-syntax match-list
  (syntax-rules ::: (quote quasiquote unquote unquote-splicing match-quasi and or not ? = $ @
                     get! set! ... ___ ..1 **1 ..= =.. ..* *.. ***)
    ((_ () start? seen (k :::)) (k ::: (emit-null) seen))
    ((_ 'datum start? seen k) (match-pattern 'datum seen k))
    ((_ `q start? seen k) (match-quasi q () seen k))
    ((_ (match-quasi q depth) start? seen k) (match-quasi q depth seen k))
    ((_ (? test p :::) start? seen k) (parse-each (p :::) (add-node (emit-test test) k) seen))
    ((_ (= procedure p) start? seen k) (match-pattern p seen (add-node (emit-apply procedure) k)))
    ((_ (and p :::) start? seen k) (parse-each (p :::) (add-node (emit-and) k) seen))
    ((_ (or p :::) start? seen k) (parse-alternatives (p :::) seen k () ()))
    ((_ (not p q :::) start? seen k)
     (parse-alternatives (p q :::) seen (forget-variables seen (add-node (emit-not) k)) () ()))
    ((_ ($ type p :::) start? seen k) (parse-each (p :::) (add-node (emit-struct type) k) seen))
    ((_ (@ type (field p) :::) start? seen k)
     (parse-each (p :::) (add-node (emit-record type (field :::)) k) seen))
    ((_ (get! p) start? seen k) (match-pattern p seen (add-node (emit-getter) k)))
    ((_ (set! p) start? seen k) (match-pattern p seen (add-node (emit-setter) k)))

    ((_ (p ... . rest) start? seen k) (parse-repetition p 0 #f rest seen k))
    ((_ (p ___ . rest) start? seen k) (parse-repetition p 0 #f rest seen k))
    ((_ (p ..1 . rest) start? seen k) (parse-repetition p 1 #f rest seen k))
    ((_ (p **1 . rest) start? seen k) (parse-repetition p 1 #f rest seen k))
    ((_ (p ..= n . rest) start? seen k) (parse-repetition p n n rest seen k))
    ((_ (p =.. n . rest) start? seen k) (parse-repetition p n n rest seen k))
    ((_ (p ..* least most . rest) start? seen k) (parse-repetition p least most rest seen k))
    ((_ (p *.. least most . rest) start? seen k) (parse-repetition p least most rest seen k))
    ((_ (path *** p) start? seen k) (match-pattern p seen (parse-path path k)))

    ((_ (quote . rest) #t seen k) (malformed (quote . rest) (quote datum)))
    ((_ (? . rest) #t seen k) (malformed (? . rest) (? predicate pattern ...)))
    ((_ (= . rest) #t seen k) (malformed (= . rest) (= procedure pattern)))
    ((_ (not . rest) #t seen k) (malformed (not . rest) (not pattern ...)))
    ((_ ($ . rest) #t seen k) (malformed ($ . rest) ($ type pattern ...)))
    ((_ (@ . rest) #t seen k) (malformed (@ . rest) (@ type (field pattern) ...)))
    ((_ (get! . rest) #t seen k) (malformed (get! . rest) (get! name)))
    ((_ (set! . rest) #t seen k) (malformed (set! . rest) (set! name)))
    ((_ ,p start? seen k) (syntax-error "this pattern is outside any quasiquote:" ,p))
    ((_ ,@p start? seen k) (syntax-error "this pattern is outside any quasiquote:" ,@p))

    ((_ (p . rest) start? seen k) (match-pattern p seen (parse-rest rest (emit-pair) k)))
    ((_ atom start? seen k) (match-pattern atom seen k))))

(define-syntax malformed
  (syntax-rules ()
    ((_ pattern usage) (syntax-error "malformed pattern:" pattern should be usage))))

;; (match-quasi q depth seen k) rewrites the outermost part of `q as an ordinary pattern. Within
;; that, (match-quasi q depth) stands for a part of `q. `depth` has an item for each inner backquote.
(define-syntax match-quasi
  (syntax-rules ::: (quasiquote unquote unquote-splicing ... ___)
    ((_ ,p () seen k) (match-pattern p seen k))
    ((_ (,@p) () seen k) (match-pattern p seen k))
    ((_ (,@p . rest) () seen k) (parse-repetition p 0 #f (match-quasi rest ()) seen k))
    ((_ ,@p () seen k) (syntax-error "this pattern must be an item of a list or vector:" ,@p))
    ((_ ,q (inner . depth) seen k) (match-pattern ('unquote (match-quasi q depth)) seen k))
    ((_ ,@q (inner . depth) seen k)
     (match-pattern ('unquote-splicing (match-quasi q depth)) seen k))
    ((_ `q depth seen k) (match-pattern ('quasiquote (match-quasi q (inner . depth))) seen k))
    ((_ (q ... . rest) () seen k)
     (parse-repetition (match-quasi q ()) 0 #f (match-quasi rest ()) seen k))
    ((_ (q ___ . rest) () seen k) (match-quasi (q ... . rest) () seen k))
    ((_ (q . rest) depth seen k)
     (match-quasi q depth seen (parse-rest (match-quasi rest depth) (emit-pair) k)))
    ((_ #(q :::) depth seen k) (match-quasi (q :::) depth seen (add-node (emit-vector) k)))
    ((_ () depth seen (k :::)) (k ::: (emit-null) seen))
    ((_ atom depth seen (k :::)) (k ::: (emit-same 'atom) seen))))

;; The rest are continuations, so their last operands are the results of the step before.

;; Completes a node with its last child.
(define-syntax add-node
  (syntax-rules ()
    ((_ (node ...) (k ...) child seen) (k ... (node ... child) seen))))

;; Adds children to a node, and then parses the rest of a list as its last.
(define-syntax parse-rest
  (syntax-rules ()
    ((_ rest (node ...) k child ... seen)
     (match-list rest #f seen (add-node (node ... child ...) k)))))

;; (parse-each (pattern ...) k seen) gives `k` a list of trees.
(define-syntax parse-each
  (syntax-rules ()
    ((_ () (k ...) tree ... seen) (k ... (tree ...) seen))
    ((_ (p . rest) k tree ... seen) (match-pattern p seen (parse-each rest k tree ...)))))

(define-syntax forget-variables
  (syntax-rules ()
    ((_ before (k ...) tree seen) (k ... tree before))))

;; Each alternative starts from the same variables. Those that any of them binds are then parsed
;; together, which drops the duplicates.
(define-syntax parse-alternatives
  (syntax-rules ()
    ((_ (p) seen k () ()) (match-pattern p seen k))
    ((_ patterns seen k (done ...) (bound ...) tree (old (new ...)))
     (parse-alternatives patterns seen k (done ... tree) (bound ... new ...)))
    ((_ (p . rest) ((old ...) (new ...)) k trees bound)
     (match-pattern p ((old ... new ...) ())
       (parse-alternatives rest ((old ...) (new ...)) k trees bound)))
    ((_ () seen k trees bound) (parse-each bound (join-alternatives trees seen k) (() ())))))

(define-syntax join-alternatives
  (syntax-rules ()
    ((_ trees (old (new ...)) (k ...) ignored (() (bound ...)))
     (k ... (emit-or (bound ...) trees) (old (new ... bound ...))))))

(define-syntax parse-repetition
  (syntax-rules ()
    ((_ p least most rest seen k)
     (match-pattern p (() ()) (parse-collected seen (parse-rest rest (emit-repeat least most) k))))))

(define-syntax parse-path
  (syntax-rules ()
    ((_ path k goal seen)
     (match-pattern path (() ()) (parse-collected seen (add-path goal k))))))

(define-syntax add-path
  (syntax-rules ()
    ((_ goal (k ...) step variables results seen)
     (k ... (emit-search goal step variables results) seen))))

;; A repeated pattern is parsed on its own. Each of its variables collects a list, and is then a
;; pattern for that list. So `k` gets the repeated tree, its variables, and a tree for each.
(define-syntax parse-collected
  (syntax-rules ()
    ((_ seen (k ...) tree (() variables)) (parse-each variables (k ... tree variables) seen))))
