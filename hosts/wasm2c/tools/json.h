// Reads JSON as a flat list, depth first, which is the order that the named interface wants.

#ifndef JSON_H
#define JSON_H

#include "../core.h"

typedef struct {
    const char *bytes;
    size_t length;
} Text;

typedef struct {
    Text name, text;
    Value value; // All but the text of a `TEXT`.
    size_t size; // This token and those inside it.
} Token;

// Unescapes strings in place. Gives NULL unless `json` is one value; the caller frees the tokens.
Token *parse_json(char *json, size_t length);

// The field of an object with that name, or NULL.
const Token *field_of(const Token *object, const char *name);

// The value of some hexadecimal digits, or -1.
long hexadecimal(const char *digits, int count);

#endif
