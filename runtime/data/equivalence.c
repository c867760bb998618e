/* equal?, after Adams and Dybvig, "Efficient nondestructive equality checking for trees and
 * graphs".
 *
 * Small data is compared by plain recursion. Other data is walked with a stack in memory, in quick
 * and careful turns. A long quick turn just compares. A short careful turn also records, in a
 * union-find structure, which objects it has assumed equal, and passes over two that it meets
 * again. It goes on for as long as that keeps happening, which is how the walk ends on cycles.
 */
#include "data/equivalence.h"

#include "data/numeric_vectors.h"
#include "heap/fail.h"

#include <stdlib.h>
#include <string.h>

enum { RECURSIVE_STEPS = 400, QUICK_STEPS = 2000, CAREFUL_STEPS = 40 };

bool scm_booleans_equal(Value left, Value right)
{
    if (!scm_is_boolean(left)) scm_fail_type("a boolean", left);
    if (!scm_is_boolean(right)) scm_fail_type("a boolean", right);
    return left == right;
}

/* For two values that are not eq?, and not both pairs or both vectors. */
static bool leaves_equal(Value left, Value right)
{
    if (!scm_is_object(left & right)) return scm_is_real_nan(left) && scm_is_real_nan(right);
    if (scm_is_numeric_vector(left) || scm_is_numeric_vector(right))
        return scm_numeric_vectors_equal(left, right);
    if (scm_header(left) != scm_header(right)) return false;
    switch (scm_header_kind(scm_header(left))) {
    case SCM_STRING:
    case SCM_BYTEVECTOR:
        return memcmp(scm_fields(left), scm_fields(right), scm_length(left)) == 0;
    default:
        return scm_numbers_eqv(left, right);
    }
}

#define both_pairs(left, right) (scm_is_pair(left) && scm_is_pair(right))
#define both_vectors(left, right) (scm_is_vector(left) && scm_is_vector(right))

enum { DIFFERENT = -1 };

/* Compares by recursion, for at most `steps` pairs and vector items. Returns DIFFERENT, or the
 * steps that are left: zero if they ran out before the answer. */
static ptrdiff_t compare_briefly(Value left, Value right, ptrdiff_t steps)
{
    for (; left != right; left = scm_cdr(left), right = scm_cdr(right)) {
        if (!both_pairs(left, right)) break;
        if (--steps == 0) return 0;
        if (scm_car(left) != scm_car(right))
            steps = compare_briefly(scm_car(left), scm_car(right), steps);
        if (steps <= 0) return steps;
    }
    if (left == right) return steps;
    if (!both_vectors(left, right)) return leaves_equal(left, right) ? steps : DIFFERENT;
    size_t size = scm_vector_size(left);
    if (size != scm_vector_size(right)) return DIFFERENT;
    const Value *lefts = scm_vector_items(left), *rights = scm_vector_items(right);
    for (size_t i = 0; i < size && steps > 0; i++)
        if (--steps > 0 && lefts[i] != rights[i])
            steps = compare_briefly(lefts[i], rights[i], steps);
    return steps;
}

/* Slots that are still to be compared. */
typedef struct {
    const Value *lefts, *rights;
    size_t count;
} Task;

/* An object that is not the root of its class. Roots have no entry. */
typedef struct {
    Value object, parent;
} Link;

typedef struct {
    Task *tasks;
    size_t task_count, task_capacity;
    Link *links;
    size_t link_count, link_capacity;
} Walk;

static void release(Walk *walk)
{
    free(walk->tasks);
    free(walk->links);
}

static void *resize(Walk *walk, void *former, size_t bytes)
{
    void *memory = scm_may_borrow(bytes) ? realloc(former, bytes) : NULL;
    if (memory) return memory;
    release(walk);
    scm_fail_memory();
}

static SCM_COLD void grow_tasks(Walk *walk)
{
    walk->task_capacity = 2 * walk->task_capacity + 32;
    walk->tasks = resize(walk, walk->tasks, walk->task_capacity * sizeof(Task));
}

SCM_INLINE void postpone(Walk *walk, const Value *lefts, const Value *rights, size_t count)
{
    if (walk->task_count == walk->task_capacity) grow_tasks(walk);
    walk->tasks[walk->task_count++] = (Task){lefts, rights, count};
}

static Link *link_of(const Walk *walk, Value object)
{
    size_t mask = walk->link_capacity - 1;
    size_t index = (object * 0x9e3779b97f4a7c15u) >> __builtin_clzl(mask);
    while (walk->links[index].object && walk->links[index].object != object)
        index = (index + 1) & mask;
    return &walk->links[index];
}

static SCM_COLD void grow_links(Walk *walk)
{
    Link *links = walk->links;
    size_t capacity = walk->link_capacity, grown = capacity ? 2 * capacity : 128;
    walk->links = memset(resize(walk, NULL, grown * sizeof(Link)), 0, grown * sizeof(Link));
    walk->link_capacity = grown;
    for (size_t i = 0; i < capacity; i++)
        if (links[i].object) *link_of(walk, links[i].object) = links[i];
    free(links);
}

/* The root of the object's class. It halves the path on its way. */
static Value root_of(const Walk *walk, Value object)
{
    for (Link *link; (link = link_of(walk, object))->object; object = link->parent) {
        const Link *above = link_of(walk, link->parent);
        if (above->object) link->parent = above->parent;
    }
    return object;
}

/* Were the two assumed equal before? From now on they are. */
static bool unite(Walk *walk, Value left, Value right)
{
    if (2 * walk->link_count >= walk->link_capacity) grow_links(walk);
    left = root_of(walk, left);
    right = root_of(walk, right);
    if (left == right) return true;
    *link_of(walk, left) = (Link){left, right};
    walk->link_count++;
    return false;
}

/* Charges the comparison of two objects to the current turn, and is true if they were assumed equal
 * before. `steps` counts down: while it is positive the turn is quick, and then it is careful until
 * CAREFUL_STEPS comparisons in a row have met nothing again. */
SCM_INLINE bool already_met(Walk *walk, ptrdiff_t *steps, Value left, Value right, size_t cost)
{
    if (scm_likely(*steps > (ptrdiff_t)cost)) {
        *steps -= cost;
        return false;
    }
    bool met = unite(walk, left, right);
    if (met || *steps > 0)
        *steps = 0;
    else if (--*steps == -CAREFUL_STEPS)
        *steps = QUICK_STEPS;
    return met;
}

static size_t cost_of(Value object)
{
    if (scm_is_vector(object)) return 1 + scm_vector_size(object);
    return scm_header_kind(scm_header(object)) < SCM_FIRST_RAW ? 1 : 1 + scm_length(object) / 64;
}

/* Compares data of any shape. Each round compares `left` with `right`: it goes into a pair at once,
 * and postpones the cdrs and the items of vectors as tasks. It is right to pass over two objects of
 * one class, since any difference between them shows in one of the comparisons that united them. */
static bool compare_fully(Walk *walk, Value left, Value right)
{
    ptrdiff_t steps = QUICK_STEPS;
    for (;;) {
        if (left == right) {
            /* Nothing to compare. */
        } else if (both_pairs(left, right)) {
            if (!already_met(walk, &steps, left, right, 1)) {
                bool cars_match = scm_car(left) == scm_car(right);
                if (!cars_match && scm_cdr(left) != scm_cdr(right))
                    postpone(walk, &scm_cdr(left), &scm_cdr(right), 1);
                left = cars_match ? scm_cdr(left) : scm_car(left);
                right = cars_match ? scm_cdr(right) : scm_car(right);
                continue;
            }
        } else if (both_vectors(left, right)) {
            size_t size = scm_vector_size(left);
            if (size != scm_vector_size(right)) return false;
            if (size > 0 && !already_met(walk, &steps, left, right, cost_of(left)))
                postpone(walk, scm_vector_items(left), scm_vector_items(right), size);
        } else if (!scm_is_object(left & right)) {
            if (!leaves_equal(left, right)) return false;
        } else if (!already_met(walk, &steps, left, right, cost_of(left))) {
            if (!leaves_equal(left, right)) return false;
        }
        if (walk->task_count == 0) return true;
        Task *task = &walk->tasks[walk->task_count - 1];
        left = *task->lefts++;
        right = *task->rights++;
        if (--task->count == 0) walk->task_count--;
    }
}

static SCM_NOINLINE bool graphs_equal(Value left, Value right)
{
    Walk walk = {0};
    bool equal = compare_fully(&walk, left, right);
    release(&walk);
    return equal;
}

/* Most strings that differ do so at one end, which is quicker to test than to call memcmp. */
static bool strings_equal(Value left, Value right)
{
    if (scm_header(left) != scm_header(right)) return false;
    const uint32_t *a = scm_string_chars(left), *b = scm_string_chars(right);
    size_t size = scm_string_size(left);
    if (size == 0) return true;
    return ((a[0] ^ b[0]) | (a[size - 1] ^ b[size - 1])) == 0 && !memcmp(a, b, scm_length(left));
}

bool scm_objects_equal(Value left, Value right)
{
    if (scm_is_string(left)) return scm_is_object(right) && strings_equal(left, right);
    ptrdiff_t steps = compare_briefly(left, right, RECURSIVE_STEPS);
    return steps == 0 ? graphs_equal(left, right) : steps > 0;
}
