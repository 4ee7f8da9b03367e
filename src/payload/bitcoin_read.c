/* Faults are met in the order in which Bitcoin Core meets them. */
#include "model/expand.h"
#include "payload/bitcoin.h"

/* A value of more parts than this is over SEAM_MAX_WEIGHT. */
enum { MOST_PARTS = SEAM_MAX_WEIGHT / 8 };

static const char too_large[] = "the value is too large";

/* After a fault it reads nothing more, and yields zeros and empty lists. */
typedef struct {
    seam_arena *arena;
    seam_bytes rest;
    const char *fault;
    size_t parts;
    bool legacy; /* as readers do that know nothing of witnesses */
} reader;

static const seam_value *read_value(reader *r, const seam_shape *shape);

static void require(reader *r, bool condition, const char *otherwise)
{
    if (!condition && !r->fault)
        r->fault = otherwise;
}

static seam_bytes take(reader *r, size_t size)
{
    require(r, size <= r->rest.size, "end of data");
    const seam_bytes taken = seam_bytes_slice(r->rest, 0, r->fault ? 0 : size);
    r->rest = seam_bytes_slice(r->rest, taken.size, r->rest.size);
    return taken;
}

static uint64_t read_integer(reader *r, size_t size)
{
    const seam_bytes bytes = take(r, size);
    uint64_t integer = 0;
    for (size_t i = bytes.size; i-- > 0;)
        integer = integer << 8 | (uint8_t)bytes.data[i];
    return integer;
}

static size_t read_length(reader *r)
{
    uint64_t length = read_integer(r, 1);
    if (length >= 0xfd) {
        const size_t size = (size_t)2 << (length - 0xfd);
        length = read_integer(r, size);
        require(r, seam_bitcoin_length_size(length) == 1 + size, "non-canonical length");
    }
    require(r, length <= SEAM_BITCOIN_MAX_SIZE, "size too large");
    return r->fault ? 0 : (size_t)length;
}

/* The list grows as its items arrive, so a count that lies costs nothing. */
static const seam_value *read_list(reader *r, const seam_shape *shape)
{
    seam_values list = {0};
    for (size_t count = read_length(r); list.count < count && !r->fault;)
        SEAM_PUSH(r->arena, list.items, list.count, read_value(r, shape->element));
    return seam_value_list(r->arena, list.items, list.count);
}

static const seam_value *record_of(seam_arena *arena, const seam_shape *shape,
                                   const seam_value *const *items)
{
    seam_bytes *names = seam_arena_alloc(arena, shape->field_count, sizeof *names);
    for (size_t i = 0; i < shape->field_count; i++)
        names[i] = shape->fields[i].name;
    return seam_value_record(arena, names, items, shape->field_count);
}

static const seam_value *read_record(reader *r, const seam_shape *shape)
{
    const seam_value **items = seam_arena_alloc(r->arena, shape->field_count, sizeof *items);
    for (size_t i = 0; i < shape->field_count; i++) {
        const bool comes_later = shape == &seam_bitcoin_input && i == SEAM_INPUT_WITNESS;
        items[i] = comes_later ? shape->fields[i].initial : read_value(r, shape->fields[i].shape);
    }
    return record_of(r->arena, shape, items);
}

/* Returns the inputs with their witnesses. */
static const seam_value *read_witnesses(reader *r, const seam_value *inputs)
{
    const seam_value **items = seam_arena_alloc(r->arena, inputs->count, sizeof *items);
    bool any = false;
    for (size_t i = 0; i < inputs->count; i++) {
        const seam_value *stack =
            read_value(r, seam_bitcoin_input.fields[SEAM_INPUT_WITNESS].shape);
        items[i] = seam_value_with_item(r->arena, inputs->items[i], SEAM_INPUT_WITNESS, stack);
        any |= stack->count > 0;
    }
    require(r, any, "superfluous witness");
    return seam_value_with_items(r->arena, inputs, items);
}

static const seam_value *read_transaction(reader *r)
{
    const seam_shape *shape = &seam_bitcoin_transaction;
    const seam_field *fields = shape->fields;
    const seam_value **items = seam_arena_alloc(r->arena, shape->field_count, sizeof *items);
    items[SEAM_TX_VERSION] = read_value(r, fields[SEAM_TX_VERSION].shape);
    const seam_value *inputs = read_value(r, fields[SEAM_TX_INPUTS].shape);

    /* An empty list of inputs is the marker. Flags of 0 then stand for no outputs either. */
    const bool marked = inputs->count == 0 && !r->legacy;
    const uint64_t flags = marked ? read_integer(r, 1) : 0;
    if (flags != 0)
        inputs = read_value(r, fields[SEAM_TX_INPUTS].shape);
    items[SEAM_TX_OUTPUTS] = marked && flags == 0 ? seam_value_list(r->arena, NULL, 0)
                                                  : read_value(r, fields[SEAM_TX_OUTPUTS].shape);
    items[SEAM_TX_INPUTS] = flags & SEAM_BITCOIN_WITNESS_FLAG ? read_witnesses(r, inputs) : inputs;
    require(r, flags <= SEAM_BITCOIN_WITNESS_FLAG, "unknown transaction flags");
    items[SEAM_TX_LOCKTIME] = read_value(r, fields[SEAM_TX_LOCKTIME].shape);
    return record_of(r->arena, shape, items);
}

static const seam_value *read_value(reader *r, const seam_shape *shape)
{
    require(r, ++r->parts <= MOST_PARTS, too_large);
    switch (shape->kind) {
    case SEAM_SHAPE_INTEGER:
        return seam_value_integer(
            r->arena, seam_int_wrap(read_integer(r, shape->bits / 8), shape->bits, shape->min < 0));
    case SEAM_SHAPE_BYTES:
        return seam_value_string(
            r->arena, SEAM_VALUE_BYTES,
            take(r, shape->min == shape->max ? (size_t)shape->max : read_length(r)));
    case SEAM_SHAPE_LIST:
        return read_list(r, shape);
    default:
        return shape == &seam_bitcoin_transaction ? read_transaction(r) : read_record(r, shape);
    }
}

/* Outputs with no inputs yet, as in a transaction that awaits funding. Readers that fall back to
 * the older form take that, if it accounts for every byte. */
static bool is_unfunded_transaction(seam_arena *arena, seam_bytes bytes)
{
    enum { VERSION_SIZE = 4 };
    if (bytes.size <= VERSION_SIZE || bytes.data[VERSION_SIZE] != 0)
        return false;
    reader r = {.arena = arena, .rest = bytes, .legacy = true};
    read_transaction(&r);
    return !r.fault && r.rest.size == 0;
}

seam_decoded seam_bitcoin_decode(const seam_format *format, seam_arena *arena, seam_bytes bytes)
{
    const seam_payload_rules rules = seam_format_rules(format);
    seam_decoded decoded = {SEAM_VALID, seam_value_null(), NULL};
    if (bytes.size == 0) {
        seam_decoded_note(&decoded, rules.empty, "it is empty");
        return decoded;
    }
    reader r = {.arena = arena, .rest = bytes};
    decoded.value = read_value(&r, format->shape);
    require(&r, seam_value_within_limits(decoded.value), too_large);
    if (r.fault)
        decoded = (seam_decoded){r.fault == too_large ? SEAM_UNKNOWN : SEAM_INVALID, NULL, r.fault};
    else if (r.rest.size > 0)
        seam_decoded_note(&decoded, rules.trailing_bytes, "more follows the value");
    if (decoded.validity == SEAM_INVALID && format->shape == &seam_bitcoin_transaction &&
        is_unfunded_transaction(arena, bytes))
        return (seam_decoded){SEAM_UNKNOWN, NULL, "it has outputs but no inputs"};
    return decoded;
}
