#include "search/goals/quantities.h"

#include "base/buffer.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <tgmath.h>

enum {
    LONGEST_TEXT = 1 << 17,
    LONGEST_SPELLED = 256,
    LONGEST_SEARCHED = 1024,
    MOST_ITEMS = 1100,
    MOST_DIGITS = 19,
    MOST_ALIKE = 3,
    NAME_MADE_UP = 12,
};

/* No two letters follow each other twice, so that a piece of it shows where it was taken from. */
static const char filler[] = "qzxjkvwybfghmpucdlrnqxkwbgmudrzjvyfhpclnqjwfmczkbhurxvgpdnyl";

static const char separators[] = " ,;:/.-_|=\n";

static size_t read_digits(seam_bytes text, size_t at, seam_amount *amount)
{
    size_t end = at;
    for (*amount = 0; end < text.size && isdigit((uint8_t)text.data[end]); end++)
        *amount = *amount * 10 + (text.data[end] - '0');
    return end - at;
}

static bool is_digit_at(seam_bytes text, size_t at)
{
    return at < text.size && isdigit((uint8_t)text.data[at]);
}

static bool is_point_at(seam_bytes text, size_t at)
{
    return is_digit_at(text, at - 1) && is_digit_at(text, at + 1) && text.data[at] == '.';
}

/* The digits at `whole` with their fraction. Its size is 0 if there is none, as in "1.2.3". */
static seam_quantity with_fraction(seam_bytes text, seam_quantity whole)
{
    const size_t point = whole.at + whole.size;
    seam_amount fraction = 0;
    const size_t places = is_point_at(text, point) ? read_digits(text, point + 1, &fraction) : 0;
    if (places == 0 || places > MOST_DIGITS || is_point_at(text, whole.at - 1) ||
        is_point_at(text, point + 1 + places))
        return (seam_quantity){0};
    whole.amount = (double)(whole.amount + fraction / pow(10.0L, (seam_amount)places));
    whole.size += 1 + places;
    return whole;
}

static size_t add_text_quantities(seam_bytes text, seam_quantity *found, size_t count)
{
    for (size_t at = 0; at < text.size && count < SEAM_MOST_QUANTITIES / 2; at++) {
        seam_amount amount;
        const size_t size = read_digits(text, at, &amount);
        const seam_quantity whole = {SEAM_QUANTITY_DIGITS, amount, at, size};
        at += size;
        if (size == 0 || size > MOST_DIGITS)
            continue;
        const seam_quantity decimal = with_fraction(text, whole);
        if (decimal.size > 0)
            found[count++] = decimal;
        found[count++] = whole;
    }
    for (const char *mark = separators; *mark && count < SEAM_MOST_QUANTITIES; mark++) {
        seam_quantity parts = {.kind = SEAM_QUANTITY_PARTS, .amount = 1};
        for (size_t at = 0; at < text.size; at++)
            if (text.data[at] == *mark)
                parts = (seam_quantity){SEAM_QUANTITY_PARTS, parts.amount + 1, at, 1};
        if (parts.size > 0)
            found[count++] = parts;
    }
    return count;
}

size_t seam_quantities_of(const seam_shape *shape, const seam_value *value, size_t gap,
                          seam_quantity found[SEAM_MOST_QUANTITIES])
{
    switch (value->kind) {
    case SEAM_VALUE_INTEGER:
        found[0] = (seam_quantity){SEAM_QUANTITY_VALUE, (seam_amount)value->integer, 0, 0};
        return 1;
    case SEAM_VALUE_NUMBER:
        found[0] = (seam_quantity){SEAM_QUANTITY_VALUE, seam_value_to_double(value), 0, 0};
        return isfinite(found[0].amount) != 0;
    case SEAM_VALUE_REFERENCE:
        found[0] = (seam_quantity){.kind = SEAM_QUANTITY_OFFSET};
        return shape->kind == SEAM_SHAPE_INTEGER && !value->reference->operation;
    case SEAM_VALUE_RECORD:
        found[0] = (seam_quantity){SEAM_QUANTITY_LENGTH, value->count, 0, 0};
        return shape->kind == SEAM_SHAPE_RECORD && shape->element && shape->field_count == 0;
    case SEAM_VALUE_TEXT:
    case SEAM_VALUE_BYTES:
    case SEAM_VALUE_LIST:
        found[0] = (seam_quantity){SEAM_QUANTITY_LENGTH, seam_value_length(value), gap, 0};
        return value->kind == SEAM_VALUE_TEXT && value->times == 1
                   ? add_text_quantities(value->bytes, found, 1)
                   : 1;
    default:
        return 0;
    }
}

static void spell_bytes(char *into, seam_quantity form, uint64_t number)
{
    for (size_t i = 0; i < form.size; i++)
        into[form.kind == SEAM_QUANTITY_BIG_ENDIAN ? form.size - 1 - i : i] =
            (char)(number >> 8 * i);
}

/* A check digit comes last, and the fields of a header come first. Leading zeros are taken in, up
 * to the `room` that the other number needs. */
static size_t add_spellings(seam_bytes text, seam_quantity form, const char *spelling, size_t room,
                            seam_quantity *found, size_t count)
{
    const bool is_binary = form.kind >= SEAM_QUANTITY_LITTLE_ENDIAN;
    const size_t most = SEAM_MIN(count + MOST_ALIKE, (size_t)SEAM_MOST_QUANTITIES);
    for (size_t i = 0; i + form.size <= text.size && count < most; i++) {
        seam_quantity place = form;
        place.at = is_binary ? i : text.size - form.size - i;
        const size_t end = place.at + form.size;
        if (is_binary ? memcmp(text.data + place.at, spelling, form.size) != 0
                      : strncasecmp(text.data + place.at, spelling, form.size) != 0 ||
                            (form.kind == SEAM_QUANTITY_DIGITS
                                 ? is_digit_at(text, end) || !is_digit_at(text, place.at - 1)
                                 : end < text.size && seam_hex_digit(text.data[end]) >= 0))
            continue;
        for (; place.size < room && place.at > 0 && text.data[place.at - 1] == '0'; place.at--)
            place.size++;
        found[count++] = place;
    }
    return count;
}

size_t seam_quantities_spelling(const seam_value *string, uint64_t number, uint64_t other,
                                unsigned width, seam_quantity found[SEAM_MOST_QUANTITIES])
{
    const seam_bytes text =
        seam_bytes_slice(string->bytes, 0, SEAM_MIN(string->bytes.size, LONGEST_SEARCHED + 0U));
    const bool is_text = string->kind == SEAM_VALUE_TEXT;
    char spelling[24], wanted[24];
    size_t count = 0;
    for (int hex = 1; hex >= 0 && is_text; hex--) {
        const seam_quantity form = {
            hex ? SEAM_QUANTITY_HEX : SEAM_QUANTITY_DIGITS, number, 0,
            (size_t)snprintf(spelling, sizeof spelling, hex ? "%" PRIx64 : "%" PRIu64, number)};
        const int room = snprintf(wanted, sizeof wanted, hex ? "%" PRIx64 : "%" PRIu64, other);
        count = add_spellings(text, form, spelling, (size_t)room, found, count);
    }
    /* A narrow number is widened before it is compared. */
    for (size_t size = width; size > 0 && (size == 8 || (number | other) >> 8 * size == 0);
         size /= 2)
        for (int big = size > 1; big >= 0; big--) {
            const seam_quantity form = {
                big ? SEAM_QUANTITY_BIG_ENDIAN : SEAM_QUANTITY_LITTLE_ENDIAN, number, 0, size};
            spell_bytes(spelling, form, number);
            count = add_spellings(text, form, spelling, size, found, count);
        }
    return count;
}

static const seam_value *number_value(seam_arena *arena, seam_amount amount)
{
    return amount == floor(amount) && fabs(amount) < 0x1p64L
               ? seam_value_integer(arena, (seam_int)amount)
               : seam_value_real(arena, (double)amount, 64);
}

const seam_value *seam_reference_with_offset(seam_arena *arena, seam_reference path,
                                             seam_int offset)
{
    path.operation = (char)(offset == 0 ? 0 : offset > 0 ? '+' : '-');
    path.operand = (uint64_t)(offset < 0 ? -offset : offset);
    return seam_value_reference(arena, path);
}

/* Hex keeps its width, and is in capitals if the text has any. */
static const seam_value *with_spelling(seam_arena *arena, const seam_value *string,
                                       seam_quantity form, uint64_t number)
{
    char spelling[24];
    bool capitals = false;
    for (size_t i = 0; i < string->bytes.size; i++)
        capitals |= isupper((uint8_t)string->bytes.data[i]) != 0;
    size_t size = form.size;
    if (form.kind == SEAM_QUANTITY_HEX)
        size = (size_t)snprintf(spelling, sizeof spelling, capitals ? "%0*" PRIX64 : "%0*" PRIx64,
                                (int)form.size, number);
    else if (size == 8 || number >> 8 * size == 0)
        spell_bytes(spelling, form, number);
    else
        return NULL;
    return seam_value_patch(arena, string, form.at, form.size, (seam_bytes){spelling, size});
}

/* Digits among other things keep their width, as those of a date must. */
static const seam_value *with_digits(seam_arena *arena, const seam_value *text,
                                     seam_quantity digits, seam_amount amount)
{
    const bool is_whole = !memchr(text->bytes.data + digits.at, '.', digits.size);
    const int width = is_whole && digits.size < text->bytes.size ? (int)digits.size : 0;
    const char *spelling = amount == floor(amount)
                               ? seam_arena_printf(arena, "%0*.0Lf", width, amount)
                               : seam_value_real(arena, (double)amount, 64)->bytes.data;
    return seam_value_patch(arena, text, digits.at, digits.size, seam_bytes_of(spelling));
}

static const seam_value *with_length(seam_arena *arena, const seam_value *text, size_t length,
                                     size_t at)
{
    const seam_bytes old = text->bytes;
    if (length > LONGEST_SPELLED && old.size <= 1)
        return seam_value_repeat(arena, seam_value_string(arena, text->kind, seam_bytes_of("a")),
                                 (uint32_t)length);
    if (length <= old.size)
        return seam_value_string(arena, text->kind, seam_bytes_slice(old, 0, length));
    char *padding = seam_arena_alloc(arena, length - old.size, 1);
    const bool in_number = text->kind == SEAM_VALUE_TEXT && is_digit_at(old, at - 1);
    for (size_t i = old.size; i < length; i++)
        padding[i - old.size] = (char)(in_number ? '1' : filler[i % (sizeof filler - 1)]);
    return seam_value_patch(arena, seam_value_string(arena, text->kind, old), at, 0,
                            (seam_bytes){padding, length - old.size});
}

/* New items differ where they can, since a set would drop copies. */
static const seam_value *with_items(seam_arena *arena, const seam_value *list, size_t count)
{
    const seam_value **items = seam_arena_alloc(arena, count, sizeof *items);
    for (size_t i = 0; i < count; i++) {
        const seam_value *item = items[i] = list->items[SEAM_MIN(i, list->count - 1)];
        if (i >= list->count && item->kind == SEAM_VALUE_TEXT && item->times == 1)
            items[i] = seam_value_patch(arena, item, item->bytes.size, 0,
                                        seam_bytes_of(seam_arena_printf(arena, "%zu", i)));
        else if (i >= list->count && item->kind == SEAM_VALUE_INTEGER)
            items[i] = seam_value_integer(arena, item->integer + (seam_int)i);
    }
    return seam_value_list(arena, items, count);
}

static const seam_value *with_parts(seam_arena *arena, const seam_value *text, seam_quantity parts,
                                    size_t count)
{
    const char mark = text->bytes.data[parts.at];
    size_t end = 0, have = 1;
    while (end < text->bytes.size && (text->bytes.data[end] != mark || have++ < count))
        end++;
    seam_buffer out = {0};
    seam_buffer_add(&out, seam_bytes_slice(text->bytes, 0, end));
    for (; have < count; have++)
        seam_buffer_add(&out, seam_bytes_slice(text->bytes, parts.at, text->bytes.size));
    return seam_value_text(arena, seam_buffer_finish(&out, arena));
}

const seam_value *seam_quantity_set(seam_arena *arena, const seam_value *value,
                                    seam_quantity quantity, seam_amount amount)
{
    if (!isfinite(amount))
        return NULL;
    if (quantity.kind == SEAM_QUANTITY_VALUE)
        return number_value(arena, amount);
    if (quantity.kind == SEAM_QUANTITY_DIGITS)
        return with_digits(arena, value, quantity, amount);
    if (amount != floor(amount) || fabs(amount) >= 0x1p64L)
        return NULL;
    if (quantity.kind == SEAM_QUANTITY_OFFSET)
        return seam_reference_with_offset(arena, *value->reference, (seam_int)amount);
    if (quantity.kind <= SEAM_QUANTITY_BIG_ENDIAN)
        return with_spelling(arena, value, quantity, (uint64_t)(seam_int)amount);
    /* What a name that is made up is compared with, the target knows. */
    if (value->kind == SEAM_VALUE_RECORD)
        return amount == quantity.amount + 1
                   ? seam_value_with_field(arena, value, (seam_bytes){filler, NAME_MADE_UP},
                                           seam_value_integer(arena, 1))
                   : NULL;
    const bool is_length = quantity.kind == SEAM_QUANTITY_LENGTH;
    const bool is_text = seam_value_is_string(value);
    if (amount < !is_length || amount > (is_length && is_text ? LONGEST_TEXT : MOST_ITEMS))
        return NULL;
    if (!is_length)
        return with_parts(arena, value, quantity, (size_t)amount);
    return is_text            ? with_length(arena, value, (size_t)amount, quantity.at)
           : value->count > 0 ? with_items(arena, value, (size_t)amount)
                              : NULL;
}
