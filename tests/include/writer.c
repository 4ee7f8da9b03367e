#include "writers.h"

#include <seam/receipt.h>

void *write_from_c99(void *text)
{
    seam_receipt_value("M.m", "f", text);
    return NULL;
}
