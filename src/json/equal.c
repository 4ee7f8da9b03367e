#include "json/equal.h"

#include "model/print.h"

#include <stdlib.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

typedef enum { MINUS_INFINITY, NEGATIVE, ZERO, POSITIVE, PLUS_INFINITY, NOT_A_NUMBER } number_rank;

/* A number that is not zero is 0.DIGITS times ten to the power of `shift` plus the exponent. */
typedef struct {
    number_rank rank;
    seam_bytes digits; /* from the first that is not 0; a point may stand among them */
    int64_t shift;
    seam_bytes exponent; /* digits, of any number */
    int exponent_sign;
} decimal;

static void take_apart(decimal *number, const char *magnitude)
{
    const size_t whole = strspn(magnitude, "0123456789"), zeros = strspn(magnitude, "0."),
                 size = strspn(magnitude, "0123456789.");
    if (zeros == size)
        number->rank = ZERO;
    number->digits = (seam_bytes){magnitude + zeros, size - zeros};
    number->shift = (int64_t)whole - (int64_t)zeros + (zeros > whole);
    const char *exponent = magnitude + size + (magnitude[size] != '\0');
    number->exponent_sign = *exponent == '-' ? -1 : 1;
    number->exponent = seam_bytes_of(exponent + (*exponent == '-' || *exponent == '+'));
}

/* The result may borrow `scratch`. */
static decimal decimal_of(const seam_value *value, seam_buffer *scratch)
{
    if (value->kind == SEAM_VALUE_INTEGER)
        seam_print_integer(scratch, value->integer);
    const char *spelling =
        value->kind == SEAM_VALUE_INTEGER ? seam_buffer_text(scratch) : value->bytes.data;
    const bool negative = *spelling == '-';
    decimal number = {.rank = negative ? NEGATIVE : POSITIVE};
    if (spelling[negative] == 'n')
        number.rank = NOT_A_NUMBER;
    else if (spelling[negative] == 'i')
        number.rank = negative ? MINUS_INFINITY : PLUS_INFINITY;
    else
        take_apart(&number, spelling + negative);
    return number;
}

/* With its sign. Place 0 is the units. */
static int exponent_digit(const decimal *number, size_t place)
{
    const seam_bytes digits = number->exponent;
    return place < digits.size
               ? number->exponent_sign * (digits.data[digits.size - 1 - place] - '0')
               : 0;
}

static int compare_scales(const decimal *a, const decimal *b)
{
    /* A gap this wide only grows with each further digit, and no shift makes up for it. */
    const seam_int decisive = (seam_int)1 << 100;
    seam_int gap = 0;
    for (size_t place = SEAM_MAX(a->exponent.size, b->exponent.size);
         place-- > 0 && gap < decisive && gap > -decisive;)
        gap = gap * 10 + exponent_digit(a, place) - exponent_digit(b, place);
    return ORDER(gap + a->shift, b->shift);
}

/* Past the end, digits are zeros. */
static int next_digit(seam_bytes digits, size_t *at)
{
    *at += *at < digits.size && digits.data[*at] == '.';
    return *at < digits.size ? digits.data[(*at)++] - '0' : 0;
}

static int compare_decimals(const decimal *a, const decimal *b)
{
    if (a->rank != b->rank || (a->rank != NEGATIVE && a->rank != POSITIVE))
        return ORDER(a->rank, b->rank);
    int order = compare_scales(a, b);
    for (size_t i = 0, k = 0; order == 0 && (i < a->digits.size || k < b->digits.size);)
        order = next_digit(a->digits, &i) - next_digit(b->digits, &k);
    return a->rank == NEGATIVE ? -order : order;
}

int seam_json_compare_numbers(const seam_value *a, const seam_value *b)
{
    if (a->kind == SEAM_VALUE_INTEGER && b->kind == SEAM_VALUE_INTEGER)
        return ORDER(a->integer, b->integer);
    seam_buffer scratch = {0}; /* at most one of the two needs it */
    const decimal left = decimal_of(a, &scratch), right = decimal_of(b, &scratch);
    const int order = compare_decimals(&left, &right);
    seam_buffer_free(&scratch);
    return order;
}

typedef struct {
    seam_bytes name;
    size_t position;
} member;

static int compare_members(const void *left, const void *right)
{
    const member *a = left, *b = right;
    if (a->name.size != b->name.size)
        return ORDER(a->name.size, b->name.size);
    const int order = a->name.size > 0 ? memcmp(a->name.data, b->name.data, a->name.size) : 0;
    return order != 0 ? order : ORDER(a->position, b->position);
}

/* The last item of each name, sorted by name. The caller frees them. */
static member *distinct_members(const seam_value *record, size_t *count)
{
    member *members = seam_resize(NULL, record->count, sizeof *members);
    for (size_t i = 0; i < record->count; i++)
        members[i] = (member){record->names[i], i};
    qsort(members, record->count, sizeof *members, compare_members);
    *count = 0;
    for (size_t i = 0; i < record->count; i++)
        if (i + 1 == record->count || !seam_bytes_equal(members[i].name, members[i + 1].name))
            members[(*count)++] = members[i];
    return members;
}

bool seam_json_repeats_a_name(const seam_value *record)
{
    size_t count;
    free(distinct_members(record, &count));
    return count < record->count;
}

static bool records_equal(const seam_value *a, const seam_value *b)
{
    size_t count, other_count;
    member *left = distinct_members(a, &count), *right = distinct_members(b, &other_count);
    bool equal = count == other_count;
    for (size_t i = 0; equal && i < count; i++)
        equal = seam_bytes_equal(left[i].name, right[i].name) &&
                seam_json_equal(a->items[left[i].position], b->items[right[i].position]);
    free(left);
    free(right);
    return equal;
}

static bool lists_equal(const seam_value *a, const seam_value *b)
{
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = seam_json_equal(a->items[i], b->items[i]);
    return equal;
}

static bool is_numeric(const seam_value *value)
{
    return value->kind == SEAM_VALUE_INTEGER || value->kind == SEAM_VALUE_NUMBER;
}

bool seam_json_equal(const seam_value *a, const seam_value *b)
{
    if (is_numeric(a) && is_numeric(b))
        return seam_json_compare_numbers(a, b) == 0;
    if (a->kind == SEAM_VALUE_LIST && b->kind == SEAM_VALUE_LIST)
        return lists_equal(a, b);
    if (a->kind == SEAM_VALUE_RECORD && b->kind == SEAM_VALUE_RECORD)
        return records_equal(a, b);
    return seam_value_equal(a, b);
}
