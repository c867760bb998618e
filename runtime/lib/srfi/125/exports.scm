(include-library-declarations "../../schemeopt/internal/tables/shared-exports.scm")
(export hash-table hash-table-unfold hash-table-contains? hash-table-empty? hash-table=?
        hash-table-mutable? hash-table-intern! hash-table-pop! hash-table-clear!
        hash-table-entries hash-table-find hash-table-count
        hash-table-map hash-table-for-each hash-table-map! hash-table-map->list hash-table-prune!
        hash-table-empty-copy hash-table-union! hash-table-merge! hash-table-intersection!
        hash-table-difference! hash-table-xor!)
