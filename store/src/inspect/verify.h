#ifndef STORE_INSPECT_VERIFY_H
#define STORE_INSPECT_VERIFY_H

#include "manifest.h"
#include "store/inspect.h"

/* Reads all of a mapped file, checks that it is what the manifest says, and adds to the totals. */
int verify_file(const struct file_ref *file, struct store_check_totals *totals, struct error *err);

#endif
