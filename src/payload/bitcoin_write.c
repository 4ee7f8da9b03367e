#include "payload/bitcoin.h"

static void add_integer(seam_buffer *out, uint64_t integer, size_t size)
{
    char *bytes = seam_buffer_extend(out, size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)(integer >> 8 * i);
}

size_t seam_bitcoin_length_size(uint64_t length)
{
    return length < 0xfd ? 1 : length <= UINT16_MAX ? 3 : length <= UINT32_MAX ? 5 : 9;
}

void seam_bitcoin_add_length(seam_buffer *out, uint64_t length, size_t size)
{
    if (size > 1)
        add_integer(out, size == 3 ? 0xfd : size == 5 ? 0xfe : 0xff, 1);
    add_integer(out, length, size > 1 ? size - 1 : 1);
}

/* Marks what has been written since `position`. */
static void mark(seam_bitcoin_writer *w, seam_bitcoin_mark place)
{
    place.size = w->out->size - place.position;
    if (w->arena)
        SEAM_PUSH(w->arena, w->marks, w->mark_count, place);
}

static void begin_field(seam_bitcoin_writer *w)
{
    mark(w, (seam_bitcoin_mark){.kind = SEAM_MARK_FIELD, .position = w->out->size});
}

static void write_length(seam_bitcoin_writer *w, size_t length)
{
    const size_t start = w->out->size;
    begin_field(w);
    seam_bitcoin_add_length(w->out, length, seam_bitcoin_length_size(length));
    mark(w, (seam_bitcoin_mark){.kind = SEAM_MARK_LENGTH, .position = start, .number = length});
}

static void write_bytes(seam_bitcoin_writer *w, const seam_shape *shape, seam_bytes bytes)
{
    const bool fixed = shape->min == shape->max;
    const size_t size = fixed ? (size_t)shape->max : bytes.size, given = SEAM_MIN(size, bytes.size);
    if (!fixed)
        write_length(w, size);
    if (size > 0)
        begin_field(w);
    seam_buffer_add(w->out, seam_bytes_slice(bytes, 0, given));
    if (given < size)
        seam_buffer_extend(w->out, size - given);
}

static const seam_value *field_of(const seam_value *record, const seam_field *field)
{
    const seam_value *value = seam_value_field(record, field->name);
    return value ? value : field->initial;
}

static void write_field(seam_bitcoin_writer *w, const seam_value *record, const seam_field *field)
{
    seam_bitcoin_write(w, field->shape, field_of(record, field));
}

static void write_transaction(seam_bitcoin_writer *w, const seam_value *tx)
{
    const seam_field *fields = seam_bitcoin_transaction.fields;
    const seam_field *witness = &seam_bitcoin_input.fields[SEAM_INPUT_WITNESS];
    const seam_value *inputs = field_of(tx, &fields[SEAM_TX_INPUTS]);
    bool witnessed = false;
    for (size_t i = 0; i < inputs->count; i++)
        witnessed |= field_of(inputs->items[i], witness)->count > 0;

    write_field(w, tx, &fields[SEAM_TX_VERSION]);
    const size_t flags = w->out->size;
    for (uint64_t i = 0; witnessed && i < 2; i++) {
        begin_field(w);
        add_integer(w->out, i == 0 ? 0 : SEAM_BITCOIN_WITNESS_FLAG, 1);
    }
    mark(w, (seam_bitcoin_mark){.kind = SEAM_MARK_FLAGS, .position = flags});
    write_field(w, tx, &fields[SEAM_TX_INPUTS]);
    write_field(w, tx, &fields[SEAM_TX_OUTPUTS]);
    const size_t stacks = w->out->size;
    for (size_t i = 0; witnessed && i < inputs->count; i++)
        write_field(w, inputs->items[i], witness);
    mark(w, (seam_bitcoin_mark){
                .kind = SEAM_MARK_WITNESSES, .position = stacks, .number = inputs->count});
    write_field(w, tx, &fields[SEAM_TX_LOCKTIME]);
}

void seam_bitcoin_write(seam_bitcoin_writer *writer, const seam_shape *shape,
                        const seam_value *value)
{
    if (value->kind == SEAM_VALUE_NULL)
        return;
    if (shape->kind == SEAM_SHAPE_INTEGER) {
        begin_field(writer);
        add_integer(writer->out, (uint64_t)value->integer, shape->bits / 8);
    } else if (shape->kind == SEAM_SHAPE_BYTES) {
        write_bytes(writer, shape, value->bytes);
    } else if (shape->kind == SEAM_SHAPE_LIST) {
        write_length(writer, value->count);
        for (size_t i = 0; i < value->count; i++)
            seam_bitcoin_write(writer, shape->element, value->items[i]);
    } else if (shape == &seam_bitcoin_transaction) {
        write_transaction(writer, value);
    } else {
        const size_t count = shape == &seam_bitcoin_input ? SEAM_INPUT_WITNESS : shape->field_count;
        for (size_t i = 0; i < count; i++)
            write_field(writer, value, &shape->fields[i]);
    }
}
