#include "tx.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LENGTH = 0x02000000, MIN_INPUT_SIZE = 41, MIN_OUTPUT_SIZE = 9, WITNESS_FLAG = 1 };

/* After the first failure every read gives zero, so callers look at `status` once, at the end. */
typedef struct {
    const uint8_t *next;
    size_t left;
    tx_laxness lax;
    tx_status status;
} reader;

typedef struct {
    uint8_t *out;
    size_t size;
} writer;

static void *allocate(size_t count, size_t size)
{
    if (count == 0)
        return NULL;
    void *memory = calloc(count, size);
    if (!memory)
        abort();
    return memory;
}

static void fail(reader *in, tx_status status)
{
    if (in->status == TX_OK)
        in->status = status;
    in->left = 0;
}

static void read_bytes(reader *in, uint8_t *out, size_t size)
{
    if (size > in->left) {
        fail(in, TX_END_OF_DATA);
    } else if (size > 0) {
        memcpy(out, in->next, size);
        in->next += size;
        in->left -= size;
    }
}

static uint64_t read_number(reader *in, size_t width)
{
    uint8_t bytes[8] = {0};
    uint64_t number = 0;
    read_bytes(in, bytes, width);
    while (width > 0)
        number = number << 8 | bytes[--width];
    return number;
}

/* A count of items that take at least `item_size` bytes each, and so must fit in what is left. */
static size_t read_count(reader *in, size_t item_size)
{
    static const uint64_t least[] = {0xfd, 0x10000, 0x100000000};
    uint64_t count = read_number(in, 1);
    if (count >= 0xfd) {
        const uint64_t form = count - 0xfd;
        count = read_number(in, (size_t)2 << form);
        if (count < least[form] && !in->lax.long_form_lengths)
            fail(in, TX_NON_CANONICAL);
    }
    if (count > MAX_LENGTH)
        fail(in, TX_TOO_LARGE);
    if (count > in->left / item_size)
        fail(in, TX_END_OF_DATA);
    return in->status == TX_OK ? (size_t)count : 0;
}

static tx_blob read_blob(reader *in)
{
    const size_t size = read_count(in, 1);
    const tx_blob blob = {allocate(size, 1), size};
    read_bytes(in, blob.data, size);
    return blob;
}

static void read_inputs(reader *in, tx_transaction *tx)
{
    tx->input_count = read_count(in, MIN_INPUT_SIZE);
    tx->inputs = allocate(tx->input_count, sizeof *tx->inputs);
    for (size_t i = 0; i < tx->input_count; i++) {
        tx_input *input = &tx->inputs[i];
        read_bytes(in, input->hash, sizeof input->hash);
        input->index = (uint32_t)read_number(in, 4);
        input->script = read_blob(in);
        input->sequence = (uint32_t)read_number(in, 4);
    }
}

static void read_outputs(reader *in, tx_transaction *tx)
{
    tx->output_count = read_count(in, MIN_OUTPUT_SIZE);
    tx->outputs = allocate(tx->output_count, sizeof *tx->outputs);
    for (size_t i = 0; i < tx->output_count; i++) {
        tx->outputs[i].amount = read_number(in, 8);
        tx->outputs[i].script = read_blob(in);
    }
}

static bool has_witnesses(const tx_transaction *tx)
{
    for (size_t i = 0; i < tx->input_count; i++) {
        if (tx->inputs[i].witness_count > 0)
            return true;
    }
    return false;
}

static void read_witnesses(reader *in, tx_transaction *tx)
{
    for (size_t i = 0; i < tx->input_count; i++) {
        tx_input *input = &tx->inputs[i];
        input->witness_count = read_count(in, 1);
        input->witness = allocate(input->witness_count, sizeof *input->witness);
        for (size_t item = 0; item < input->witness_count; item++)
            input->witness[item] = read_blob(in);
    }
    if (!has_witnesses(tx) && !in->lax.superfluous_witness)
        fail(in, TX_SUPERFLUOUS_WITNESS);
}

tx_transaction *tx_decode(const uint8_t *bytes, size_t size, tx_laxness lax, tx_status *status)
{
    reader in = {bytes, size, lax, TX_OK};
    tx_transaction *tx = allocate(1, sizeof *tx);
    uint64_t flags = 0;
    tx->version = (uint32_t)read_number(&in, 4);
    read_inputs(&in, tx);
    /* An empty list of inputs is the marker that flags follow. Flags of 0 stand for no outputs. */
    if (tx->input_count == 0)
        flags = read_number(&in, 1);
    if (flags != 0)
        read_inputs(&in, tx);
    if (flags != 0 || tx->input_count > 0)
        read_outputs(&in, tx);
    if (flags & WITNESS_FLAG)
        read_witnesses(&in, tx);
    if (flags > WITNESS_FLAG)
        fail(&in, TX_UNKNOWN_FLAG);
    tx->lock_time = (uint32_t)read_number(&in, 4);

    *status = in.status;
    if (in.status == TX_OK)
        return tx;
    tx_free(tx);
    return NULL;
}

static void write_bytes(writer *to, const uint8_t *bytes, size_t size)
{
    if (to->out && size > 0)
        memcpy(to->out + to->size, bytes, size);
    to->size += size;
}

static void write_number(writer *to, uint64_t number, size_t width)
{
    uint8_t bytes[8];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(number >> 8 * i);
    write_bytes(to, bytes, width);
}

static void write_count(writer *to, size_t count)
{
    if (count < 0xfd) {
        write_number(to, count, 1);
    } else {
        write_number(to, count <= 0xffff ? 0xfd : 0xfe, 1);
        write_number(to, count, count <= 0xffff ? 2 : 4);
    }
}

static void write_blob(writer *to, tx_blob blob)
{
    write_count(to, blob.size);
    write_bytes(to, blob.data, blob.size);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): written through `to` */
size_t tx_encode(const tx_transaction *tx, bool with_witnesses, uint8_t *out)
{
    const bool segwit = with_witnesses && has_witnesses(tx);
    writer to = {out, 0};
    write_number(&to, tx->version, 4);
    if (segwit) {
        write_count(&to, 0);
        write_number(&to, WITNESS_FLAG, 1);
    }
    write_count(&to, tx->input_count);
    for (size_t i = 0; i < tx->input_count; i++) {
        write_bytes(&to, tx->inputs[i].hash, sizeof tx->inputs[i].hash);
        write_number(&to, tx->inputs[i].index, 4);
        write_blob(&to, tx->inputs[i].script);
        write_number(&to, tx->inputs[i].sequence, 4);
    }
    write_count(&to, tx->output_count);
    for (size_t i = 0; i < tx->output_count; i++) {
        write_number(&to, tx->outputs[i].amount, 8);
        write_blob(&to, tx->outputs[i].script);
    }
    for (size_t i = 0; segwit && i < tx->input_count; i++) {
        write_count(&to, tx->inputs[i].witness_count);
        for (size_t item = 0; item < tx->inputs[i].witness_count; item++)
            write_blob(&to, tx->inputs[i].witness[item]);
    }
    write_number(&to, tx->lock_time, 4);
    return to.size;
}

void tx_strip_witnesses(tx_transaction *tx)
{
    for (size_t i = 0; i < tx->input_count; i++) {
        tx_input *input = &tx->inputs[i];
        while (input->witness_count > 0)
            free(input->witness[--input->witness_count].data);
        free(input->witness);
        input->witness = NULL;
    }
}

void tx_free(tx_transaction *tx)
{
    tx_strip_witnesses(tx);
    for (size_t i = 0; i < tx->input_count; i++)
        free(tx->inputs[i].script.data);
    for (size_t i = 0; i < tx->output_count; i++)
        free(tx->outputs[i].script.data);
    free(tx->inputs);
    free(tx->outputs);
    free(tx);
}

const char *tx_status_text(tx_status status)
{
    static const char *const texts[] = {
        [TX_OK] = "no error",
        [TX_END_OF_DATA] = "end of data",
        [TX_NON_CANONICAL] = "non-canonical length",
        [TX_TOO_LARGE] = "size too large",
        [TX_SUPERFLUOUS_WITNESS] = "Superfluous witness record",
        [TX_UNKNOWN_FLAG] = "Unknown transaction optional data",
    };
    return texts[status];
}
