/* Converting between Scheme's values and C's. The stubs of C functions include this. */
#ifndef SCM_FOREIGN_VALUES_H
#define SCM_FOREIGN_VALUES_H

#include "data/numeric_vectors.h"
#include "foreign/rows.h"
#include "foreign/types.h"

#pragma GCC visibility push(hidden)

_Static_assert(SCM_FOREIGN_ELEMENT(short) == SCM_S16 && SCM_FOREIGN_ELEMENT(double) == SCM_F64,
               "types.h and value.h disagree");

#define scm_foreign_address(fixnum) ((void *)scm_fixnum_value(fixnum))

/* errno, as the latest C function left it. */
extern int scm_foreign_error_number;

/* Raises "who: cause" with one irritant. The cause is a format for printf. */
SCM_NORETURN SCM_COLD void scm_foreign_fail(const char *who, Value given, const char *cause, ...);

/* Where a value is going, for the message if it does not fit: `who` and "argument 2", say. */
typedef struct {
    const char *who, *what;
    bool may_lend; /* C needs the value only for a while, so a vector will do as a pointer */
} ScmForeignPlace;

/* Converts `*value`, or fails. If that makes an object that C needs, it replaces `*value`. */
ScmForeignWord scm_foreign_from_scheme(ScmForeignType *type, Value *value, ScmForeignPlace place);
ScmForeignWord scm_foreign_argument(ScmForeignType *function, int index, Value *value);

/* A pointer that leads into one of the list `lenders` shares that one's memory and bounds. */
Value scm_foreign_to_scheme(ScmForeignType *type, ScmForeignWord word, Value lenders);

/* In these two `element` is a constant, so that all but the usual case disappears. */

SCM_INLINE ScmForeignWord scm_foreign_number(ScmElement element, ScmForeignType *function,
                                             int index, Value value)
{
    if (element >= SCM_F32 && scm_likely(scm_is_immediate_flonum(value)))
        return (ScmForeignWord){.real = scm_immediate_flonum_value(value)};
    if (element < SCM_F32 && scm_likely(scm_is_fixnum(value) && scm_fixnum_fits(element, value)))
        return (ScmForeignWord){.integer = scm_fixnum_value(value)};
    return scm_foreign_argument(function, index, &(Value){value});
}

SCM_INLINE Value scm_foreign_number_to_scheme(ScmElement element, ScmForeignWord word)
{
    if (element >= SCM_F32) return scm_flonum(word.real);
    Value small = scm_fixnum(word.integer);
    if (element < SCM_U64) return small;
    if (scm_likely(scm_fixnum_value(small) == word.integer && scm_fixnum_fits(element, small)))
        return small;
    return element == SCM_U64 ? scm_from_uint64(word.integer) : scm_from_int64(word.integer);
}

#pragma GCC visibility pop

#endif
