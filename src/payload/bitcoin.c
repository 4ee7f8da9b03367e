/* The shapes of the Bitcoin formats. */
#include "payload/bitcoin.h"

enum { HASH_SIZE = 32 };

/* What a field that is left out stands for, measured as the constructors would. */
#define CONSTANT(of_kind, ...)                     \
    {                                              \
        .kind = (of_kind), .times = 1, __VA_ARGS__ \
    }
static const char zeros[HASH_SIZE + 1];
static const seam_value zero = CONSTANT(SEAM_VALUE_INTEGER, .weight = 8, .integer = 0);
static const seam_value two = CONSTANT(SEAM_VALUE_INTEGER, .weight = 8, .integer = 2);
static const seam_value no_bytes = CONSTANT(SEAM_VALUE_BYTES, .weight = 8, .bytes = {zeros, 0});
static const seam_value zero_hash =
    CONSTANT(SEAM_VALUE_BYTES, .weight = 8 + HASH_SIZE, .bytes = {zeros, HASH_SIZE});
static const seam_value no_items =
    CONSTANT(SEAM_VALUE_LIST, .weight = 8, .depth = 1, .items = NULL);
static const seam_value no_fields =
    CONSTANT(SEAM_VALUE_RECORD, .weight = 8, .depth = 1, .items = NULL);
static const seam_value *const plain_inputs[] = {&no_fields};
static const seam_value one_input =
    CONSTANT(SEAM_VALUE_LIST, .weight = 16, .depth = 2, .items = plain_inputs, .count = 1);

#define INTEGER(its_name, width, low, high)                                            \
    {                                                                                  \
        .kind = SEAM_SHAPE_INTEGER, .name = (its_name), .bits = (width), .min = (low), \
        .max = (high)                                                                  \
    }
#define BYTES(its_name, low, high)                                                \
    {                                                                             \
        .kind = SEAM_SHAPE_BYTES, .name = (its_name), .min = (low), .max = (high) \
    }
#define LIST(its_name, of, low)                                                      \
    {                                                                                \
        .kind = SEAM_SHAPE_LIST, .name = (its_name), .element = &(of), .min = (low), \
        .max = SEAM_BITCOIN_MAX_SIZE                                                 \
    }
#define RECORD(its_name, its_fields)                                           \
    {                                                                          \
        .kind = SEAM_SHAPE_RECORD, .name = (its_name), .fields = (its_fields), \
        .field_count = SEAM_COUNT(its_fields)                                  \
    }
#define FIELD(its_name, its_shape, if_left_out)                                          \
    {                                                                                    \
        .name = SEAM_LITERAL(its_name), .shape = &(its_shape), .initial = &(if_left_out) \
    }

static const seam_shape u32 = INTEGER("UInt32", 32, 0, UINT32_MAX);
static const seam_shape i32 = INTEGER("Int32", 32, INT32_MIN, INT32_MAX);
static const seam_shape i64 = INTEGER("Int64", 64, INT64_MIN, INT64_MAX);
static const seam_shape hash = BYTES("Hash", HASH_SIZE, HASH_SIZE);
static const seam_shape data = BYTES("Data", 0, SEAM_BITCOIN_MAX_SIZE);
static const seam_shape witness = LIST("List(Data)", data, 0);

static const seam_field outpoint_fields[] = {
    FIELD("hash", hash, zero_hash),
    FIELD("index", u32, zero),
};
static const seam_shape outpoint = RECORD("Outpoint", outpoint_fields);

static const seam_field input_fields[] = {
    FIELD("hash", hash, zero_hash),
    FIELD("index", u32, zero),
    FIELD("script", data, no_bytes),
    FIELD("sequence", u32, zero),
    [SEAM_INPUT_WITNESS] = FIELD("witness", witness, no_items),
};
const seam_shape seam_bitcoin_input = RECORD("Input", input_fields);

/* With no inputs, a count of outputs would be read as flags. */
static const seam_shape inputs = LIST("List(Input)", seam_bitcoin_input, 1);

static const seam_field output_fields[] = {
    FIELD("amount", i64, zero),
    FIELD("script", data, no_bytes),
};
static const seam_shape output = RECORD("Output", output_fields);
static const seam_shape outputs = LIST("List(Output)", output, 0);

static const seam_field transaction_fields[] = {
    [SEAM_TX_VERSION] = FIELD("version", u32, two),
    [SEAM_TX_INPUTS] = FIELD("inputs", inputs, one_input),
    [SEAM_TX_OUTPUTS] = FIELD("outputs", outputs, no_items),
    [SEAM_TX_LOCKTIME] = FIELD("locktime", u32, zero),
};
const seam_shape seam_bitcoin_transaction = RECORD("Transaction", transaction_fields);
static const seam_shape transactions = LIST("List(Transaction)", seam_bitcoin_transaction, 0);

static const seam_field header_fields[] = {
    FIELD("version", i32, zero),
    FIELD("previous", hash, zero_hash),
    FIELD("merkle_root", hash, zero_hash),
    FIELD("time", u32, zero),
    FIELD("bits", u32, zero),
    FIELD("nonce", u32, zero),
};
static const seam_shape header = RECORD("Header", header_fields);

static const seam_field block_fields[] = {
    FIELD("header", header, no_fields),
    FIELD("transactions", transactions, no_items),
};
static const seam_shape block = RECORD("Block", block_fields);

static void encode(const seam_format *format, const seam_value *value, seam_buffer *out)
{
    seam_bitcoin_write(&(seam_bitcoin_writer){.out = out}, format->shape, value);
}

#define FORMAT(name, shape)                                                                  \
    {                                                                                        \
        .format = {(name), &(shape), encode, seam_bitcoin_decode, seam_bitcoin_near_misses}, \
        .known_rules = SEAM_RULE_TRAILING_BYTES | SEAM_RULE_EMPTY                            \
    }

const seam_builtin_format seam_format_bitcoin_tx = FORMAT("bitcoin-tx", seam_bitcoin_transaction);
const seam_builtin_format seam_format_bitcoin_header = FORMAT("bitcoin-header", header);
const seam_builtin_format seam_format_bitcoin_block = FORMAT("bitcoin-block", block);
const seam_builtin_format seam_format_bitcoin_hash = FORMAT("bitcoin-hash", hash);
const seam_builtin_format seam_format_bitcoin_outpoint = FORMAT("bitcoin-outpoint", outpoint);
