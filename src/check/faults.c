/* The check for errors that nobody meant to send: a runtime's own words, passed on by a catch-all.
 */
#include "check/checks.h"

/* Only what a runtime itself says. `throw new TypeError("name must be a string")` is a refusal, so
 * the names of exceptions that people raise on purpose are not here. */
static const char *const signs[] = {
    /* JavaScript */
    "Cannot read properties of",
    "Cannot read property '",
    "Cannot set properties of",
    "Cannot destructure property",
    "Cannot convert undefined or null to object",
    "Cannot use 'in' operator",
    "Cannot mix BigInt and other types",
    " is not a function",
    " is not iterable",
    " is not a constructor",
    "ReferenceError",
    "Maximum call stack size exceeded",
    "Invalid array length",
    "Invalid string length",
    "Reduce of empty array with no initial value",
    "Assignment to constant variable",
    "Converting circular structure to JSON",
    "Do not know how to serialize a BigInt",
    "\n    at ",
    /* Python */
    "Traceback (most recent call last)",
    "'NoneType' object",
    " object has no attribute '",
    " object is not subscriptable",
    " object is not callable",
    " object is not iterable",
    "unsupported operand type(s)",
    "not supported between instances of",
    "can only concatenate ",
    "list index out of range",
    "string index out of range",
    "tuple index out of range",
    "indices must be integers",
    "unhashable type: ",
    "maximum recursion depth exceeded",
    "KeyError",
    "IndexError",
    "AttributeError",
    "NameError",
    "UnboundLocalError",
    "ZeroDivisionError",
    /* Go and Rust */
    "runtime error: ",
    "interface conversion: ",
    "panic: ",
    "goroutine ",
    "panicked at ",
    "called `Option::unwrap()`",
    "called `Result::unwrap()`",
    /* Java and .NET */
    "NullPointerException",
    "IndexOutOfBoundsException",
    "ClassCastException",
    "StackOverflowError",
    "NullReferenceException",
    "IndexOutOfRangeException",
    "Object reference not set to an instance",
    /* Assertions */
    "assertion failed",
    "Assertion failed",
    "AssertionError",
    "Internal bug detected",
    /* C++ */
    "::_M_range_check",
    "basic_string::at",
    "basic_string::substr",
    "basic_string::_M_",
    "basic_string: construction from null",
    "map::at",
    "bad optional access",
    "bad_function_call",
};

enum { LONGEST_SEARCHED = 8192, MOST_REMEMBERED = 10000 };

static bool says(const seam_value *value, seam_bytes sign)
{
    for (size_t i = 0; value && seam_value_has_items(value) && i < value->count; i++)
        if (says(value->items[i], sign) ||
            (value->names && seam_bytes_find(value->names[i], sign) != SIZE_MAX))
            return true;
    return value && seam_value_is_string(value) && seam_bytes_find(value->bytes, sign) != SIZE_MAX;
}

/* Errors quote their input. */
static bool came_from_seam(const seam_transcript *transcript, seam_bytes sign)
{
    for (size_t i = 0; i < transcript->call_count; i++) {
        const seam_call *call = transcript->calls[i];
        if (call->incoming
                ? says(call->result, sign) || seam_bytes_find(call->error, sign) != SIZE_MAX
                : says(call->args, sign))
            return true;
    }
    return false;
}

/* The first sign in an error that is the target's own, or NULL. */
static const char *sign_in(seam_inspection *inspection, seam_bytes error)
{
    seam_map *clean = &inspection->checker->clean_errors;
    const uint64_t hash = seam_hash_bytes(error, 0);
    if (seam_map_find(clean, hash))
        return NULL;
    bool quotes = false;
    for (size_t i = 0; i < SEAM_COUNT(signs); i++) {
        const seam_bytes sign = seam_bytes_of(signs[i]);
        if (seam_bytes_find(error, sign) == SIZE_MAX)
            continue;
        if (!came_from_seam(inspection->transcript, sign))
            return signs[i];
        quotes = true;
    }
    if (!quotes && clean->count < MOST_REMEMBERED)
        seam_map_put(clean, hash);
    return NULL;
}

void seam_check_internal_error(seam_inspection *inspection)
{
    const seam_transcript *transcript = inspection->transcript;
    for (size_t i = 0; i < transcript->call_count; i++) {
        const seam_call *call = transcript->calls[i];
        if (call->incoming || call->pipelined || call->outcome != SEAM_OUTCOME_ERROR)
            continue;
        const seam_bytes error =
            seam_bytes_slice(call->error, 0, SEAM_MIN(call->error.size, (size_t)LONGEST_SEARCHED));
        const char *sign = sign_in(inspection, error);
        if (sign)
            seam_inspection_fail(inspection, call, sign, "%s failed with an uncaught fault: %s",
                                 call->method->name, seam_inspection_quote(inspection, error));
    }
}
