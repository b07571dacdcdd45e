// JSON writes the number 3.0 as 3, and GDScript divides ints differently. So the manifest's types say which values
// to make floats.

#ifndef FLOATS_H
#define FLOATS_H

#include <fenv.h>

#include "variant.h"

// Converting a number obeys the thread's floating-point mode, which any library in a game may have changed. This sets
// the default one, and gives the old one for `fesetenv` to put back.
fenv_t use_default_floats(void);

// A shape is true for a `number`, a dictionary of shapes for a record, and otherwise null. A list or optional has the
// shape of its contents. This gives the shapes of a manifest's "outcomes", "queries" and "state", each by name.
Variant shapes_of(const Variant *manifest);

// Makes floats of the ints that stand where the shape has a `number`.
void make_floats(Variant *value, const Variant *shape);

#endif
