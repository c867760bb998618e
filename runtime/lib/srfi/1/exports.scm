(export
 ;; These are R7RS's.
 cons list make-list list-copy pair? null? list-ref length append reverse map for-each
 member memq memv assoc assq assv set-car! set-cdr!
 car cdr caar cadr cdar cddr caaar caadr cadar caddr cdaar cdadr cddar cdddr
 caaaar caaadr caadar caaddr cadaar cadadr caddar cadddr
 cdaaar cdaadr cdadar cdaddr cddaar cddadr cdddar cddddr

 xcons cons* list-tabulate circular-list iota
 proper-list? circular-list? dotted-list? not-pair? null-list? list=
 first second third fourth fifth sixth seventh eighth ninth tenth car+cdr
 take drop take-right drop-right take! drop-right! split-at split-at! last last-pair
 length+ concatenate append! concatenate! reverse! append-reverse append-reverse!
 zip unzip1 unzip2 unzip3 unzip4 unzip5 count
 fold fold-right pair-fold pair-fold-right reduce reduce-right unfold unfold-right
 append-map append-map! map! map-in-order pair-for-each filter-map
 filter remove partition filter! remove! partition!
 find find-tail any every list-index take-while drop-while span break take-while! span! break!
 delete delete-duplicates delete! delete-duplicates!
 alist-cons alist-copy alist-delete alist-delete!
 lset<= lset= lset-adjoin lset-union lset-intersection lset-difference lset-xor
 lset-diff+intersection lset-union! lset-intersection! lset-difference! lset-xor!
 lset-diff+intersection!)
