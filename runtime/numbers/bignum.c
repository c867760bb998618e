/* Memory for bignums, and their conversion to and from C's integers. */
#include "numbers/bignum.h"

#include <stdlib.h>

/* Below this many limbs GMP's temporaries are too small to be worth a test. */
#define SMALL_LIMBS 4096
/* No operation that we use needs more temporary limbs than this for each limb it is given. */
#define WORKSPACE_FACTOR 12

void scm_require_workspace(size_t limbs)
{
    if (limbs < SMALL_LIMBS) return;
    size_t bytes = limbs * WORKSPACE_FACTOR * sizeof(mp_limb_t);
    if (!scm_may_borrow(bytes)) scm_fail_memory();
    /* Volatile, or the C compiler would assume success and drop the pair of calls. */
    void *volatile trial = malloc(bytes);
    if (!trial) scm_fail_memory();
    free(trial);
}

static mpz_t scratch;
static bool scratch_is_ready;

mpz_ptr scm_scratch(size_t limbs)
{
    scm_require_workspace(limbs);
    if (!scratch_is_ready) mpz_init(scratch);
    scratch_is_ready = true;
    return scratch;
}

Value scm_take_scratch(void)
{
    size_t size = mpz_size(scratch);
    if (size == 0) return scm_fixnum(0);
    Value bignum = scm_begin_bignum(size);
    mpn_copyi(scm_limbs(bignum), mpz_limbs_read(scratch), (mp_size_t)size);
    bool negative = mpz_sgn(scratch) < 0;
    if (size >= SMALL_LIMBS) mpz_realloc2(scratch, GMP_NUMB_BITS);
    return scm_finish_bignum(bignum, negative);
}

static Value from_magnitude(uint64_t magnitude, bool negative)
{
    if (scm_fits_fixnum(magnitude, negative)) return scm_fixnum(negative ? -magnitude : magnitude);
    Value bignum = scm_begin_bignum(1);
    scm_limbs(bignum)[0] = magnitude;
    return scm_finish_bignum(bignum, negative);
}

Value scm_from_uint64(uint64_t integer) { return from_magnitude(integer, false); }

Value scm_from_int64(int64_t integer)
{
    return from_magnitude(integer < 0 ? -(uint64_t)integer : (uint64_t)integer, integer < 0);
}

bool scm_to_uint64(Value value, uint64_t *integer)
{
    if (!scm_is_exact_integer(value)) return false;
    ScmDigits n = SCM_DIGITS(value);
    if (n.negative || n.size > 1) return false;
    *integer = n.limbs[0];
    return true;
}

bool scm_to_int64(Value value, int64_t *integer)
{
    if (!scm_is_exact_integer(value)) return false;
    ScmDigits n = SCM_DIGITS(value);
    if (n.size > 1 || n.limbs[0] > (uint64_t)INT64_MAX + n.negative) return false;
    *integer = (int64_t)(n.negative ? -n.limbs[0] : n.limbs[0]);
    return true;
}
