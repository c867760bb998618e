(export list-sorted? list-sort list-stable-sort list-sort! list-stable-sort!
        list-merge list-merge!
        vector-sorted? vector-sort vector-stable-sort vector-sort! vector-stable-sort!
        vector-merge vector-merge!
        list-delete-neighbor-dups list-delete-neighbor-dups!
        vector-delete-neighbor-dups vector-delete-neighbor-dups!
        vector-find-median vector-find-median! vector-select! vector-separate!)
