// Between Variants and JSON, exactly, in every locale and floating-point mode. The engine's JSON class reads every
// number as a float, often not the nearest one, and writes some control characters in ways that are not JSON.

#ifndef JSON_H
#define JSON_H

#include "variant.h"

// Deeper than any type that the compiler accepts.
enum { MAX_DEPTH = 100 };

// What may follow a backslash, and under each what it stands for.
#define ESCAPES "\"\\bfnrt/"
#define ESCAPED "\"\\\b\f\n\r\t/"

// Gives NULL, or why the value cannot be written.
const char *write_json(Buffer *json, const Variant *value);

// Gives false, and null, if it is not JSON.
bool read_json(const char *json, Variant *value);

// The double nearest to whole digits times a power of ten. With no decimal mark to read, the locale cannot matter.
double scaled(const char *digits, long tens);

#endif
