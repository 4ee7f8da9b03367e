/* Bitcoin's transaction encoding, legacy and segwit. */
#ifndef IPC_TX_H
#define IPC_TX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    uint8_t *data; /* null if empty */
    size_t size;
} tx_blob;

typedef struct {
    uint8_t hash[32];
    uint32_t index, sequence;
    tx_blob script;
    tx_blob *witness;
    size_t witness_count;
} tx_input;

typedef struct {
    uint64_t amount;
    tx_blob script;
} tx_output;

typedef struct {
    uint32_t version, lock_time;
    tx_input *inputs;
    tx_output *outputs;
    size_t input_count, output_count;
} tx_transaction;

typedef enum {
    TX_OK,
    TX_END_OF_DATA,
    TX_NON_CANONICAL,
    TX_TOO_LARGE,
    TX_SUPERFLUOUS_WITNESS,
    TX_UNKNOWN_FLAG,
} tx_status;

/* Rules that the decoder overlooks, for the planted bugs. */
typedef struct {
    bool long_form_lengths, superfluous_witness;
} tx_laxness;

/* Ignores bytes after the transaction. On failure gives null and sets `status`. Aborts if memory
 * runs out; it asks for no more than a small multiple of `size`. */
tx_transaction *tx_decode(const uint8_t *bytes, size_t size, tx_laxness lax, tx_status *status);

/* Returns the size of the encoding. With a null `out` it only measures. */
size_t tx_encode(const tx_transaction *tx, bool with_witnesses, uint8_t *out);

void tx_strip_witnesses(tx_transaction *tx);
void tx_free(tx_transaction *tx);
const char *tx_status_text(tx_status status);

#ifdef __cplusplus
}
#endif

#endif
