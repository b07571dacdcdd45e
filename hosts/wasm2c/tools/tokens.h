// Reads the lines that tokens.py wrote. Each is a flat list, depth first, as the named interface wants.

#ifndef TOKENS_H
#define TOKENS_H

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

static inline uint64_t take_word(const char **at) {
    uint64_t word;
    memcpy(&word, *at, sizeof word);
    *at += sizeof word;
    return word;
}

static inline Text take_text(const char **at) {
    size_t length = take_word(at);
    *at += length;
    return (Text){*at - length, length};
}

static inline Token take_token(const char **at) {
    struct {
        uint64_t kind, count, size;
        double number;
    } head;
    memcpy(&head, *at, sizeof head);
    *at += sizeof head;
    Token token = {.value = {head.kind, .count = head.count}, .size = head.size};
    if (head.kind == BOOLEAN) token.value.boolean = head.number != 0;
    if (head.kind == NUMBER) token.value.number = head.number;
    token.name = take_text(at);
    token.text = take_text(at);
    return token;
}

// The field of an object with that name, or NULL.
static inline const Token *field_of(const Token *object, const char *name) {
    for (const Token *field = object + 1; field < object + object->size; field += field->size) {
        if (field->name.length == strlen(name) && memcmp(field->name.bytes, name, strlen(name)) == 0) return field;
    }
    return NULL;
}

#endif
