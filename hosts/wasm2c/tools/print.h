// Prints a result with the values that `tagalong run --format json` would, and releases it.

#ifndef PRINT_H
#define PRINT_H

#include "../core.h"

typedef void Printer(World *world, Slice value);

Printer as_outcomes, as_no_outcomes, as_answer, as_names, as_numbers, as_hexadecimal;

void print_result(World *world, Result result, Printer *printer);

#endif
