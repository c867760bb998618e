#!/bin/sh
# A C compiler that does not optimize generated code, and so takes a small part of the usual time.
# TinyCC compiles each unit that it can, and `cc` does the rest. TinyCC cannot pin registers.
for word; do
    case $previous in -o) object=$word ;; -iquote) search="$search${search:+:}$word" ;; esac
    case $word in */unit-*.c) unit=$word ;; esac
    previous=$word
done
# TinyCC hides no symbol, and a module must not look its own up by name: some are renamed.
[ -n "$unit" ] || exec cc -DSCM_PORTABLE -Wl,-Bsymbolic "$@"
CPATH=$search tcc -Werror=implicit-function-declaration -include "${0%/*}/quick_cc.h" \
    -c "$unit" -o "$object" 2> /dev/null ||
    exec cc -DSCM_PORTABLE "$@" -O0 -Dalways_inline=unused
