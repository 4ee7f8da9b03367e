#include "writers.h"

#include <seam/receipt.h>

void *write_from_cxx(void *text)
{
    seam_receipt_value("M.m", "f", static_cast<const char *>(text));
    return nullptr;
}
