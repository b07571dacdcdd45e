// Reads a line of JSON into tokens. The contents of a list or object follow it, depth first, as in pack.wit.

#ifndef TAGALONG_JSON_H
#define TAGALONG_JSON_H

#include "abi.h"
#include "numbers.h"

enum { MOST_NESTING = 127 };

// The letters that may follow a backslash, and what they stand for.
static const char ESCAPE_LETTERS[] = "\"\\bfnrt/", ESCAPED_BYTES[] = "\"\\\b\f\n\r\t/";

typedef struct {
    Kind kind;
    bool boolean, is_negative;
    // It is written with no point or exponent, and `magnitude` holds it exactly.
    bool is_whole;
    // The call has a use for this key.
    bool is_taken;
    Text name, text;
    uint64_t magnitude;
    double number;
    // `count` is of its own items or fields, and `size` of all its tokens, with itself.
    size_t count, size;
} Token;

typedef struct {
    const char *start, *at;
    Buffer *tokens;
    // The unused part of a buffer that is as long as the line, which decoding never makes longer.
    char *spare;
} Reader;

static size_t token_count(const Reader *reader) { return reader->tokens->length / sizeof(Token); }

static Token *token_at(const Reader *reader, size_t index) { return (Token *)(void *)reader->tokens->bytes + index; }

static bool not_json(const Reader *reader, const char *problem) {
    char column[40];
    snprintf(column, sizeof column, " at column %lld", (long long)(reader->at - reader->start) + 1);
    fail("bad-script-line", "this line is not JSON: ");
    extend_message(text_of(problem));
    extend_message(text_of(column));
    return false;
}

static void skip_spaces(Reader *reader) { reader->at += strspn(reader->at, " \t\r\n"); }

static bool take(Reader *reader, const char *word) {
    size_t length = strlen(word);
    if (strncmp(reader->at, word, length) != 0) return false;
    reader->at += length;
    return true;
}

static bool take_mark(Reader *reader, const char *mark) {
    skip_spaces(reader);
    return take(reader, mark);
}

// Takes a `\u` and the four digits after it.
static bool take_code_unit(Reader *reader, uint32_t *unit) {
    *unit = 0;
    if (!take(reader, "\\u")) return false;
    for (int index = 0; index < 4; index++) {
        int digit = hexadecimal_value(*reader->at);
        if (digit < 0) return false;
        *unit = *unit << 4 | (uint32_t)digit;
        reader->at++;
    }
    return true;
}

static bool take_escape(Reader *reader, uint32_t *point) {
    const char *letter = reader->at[1] ? strchr(ESCAPE_LETTERS, reader->at[1]) : NULL;
    if (letter) {
        *point = (uint8_t)ESCAPED_BYTES[letter - ESCAPE_LETTERS];
        reader->at += 2;
        return true;
    }
    if (!take_code_unit(reader, point)) return false;
    if (*point < 0xd800 || *point >= 0xe000) return true;
    uint32_t low;
    if (*point >= 0xdc00 || !take_code_unit(reader, &low) || low < 0xdc00 || low >= 0xe000) return false;
    *point = 0x10000 + ((*point - 0xd800) << 10) + (low - 0xdc00);
    return true;
}

// The opening quote has been taken.
static bool read_string(Reader *reader, Text *text) {
    const char *start = reader->spare;
    while (!take(reader, "\"")) {
        uint32_t point;
        if ((uint8_t)*reader->at < ' ') return not_json(reader, "expected a closing quote");
        if (*reader->at != '\\') *reader->spare++ = *reader->at++;
        else if (take_escape(reader, &point)) reader->spare = encode_utf8(reader->spare, point);
        else return not_json(reader, "invalid escape");
    }
    *text = text_at(start, (size_t)(reader->spare - start));
    return true;
}

// Copies digits to the spare room, after the `*count` that are there. Gives false if there is none.
static bool take_digits(Reader *reader, size_t *count) {
    if (!is_digit(*reader->at)) return false;
    while (is_digit(*reader->at)) reader->spare[(*count)++] = *reader->at++;
    return true;
}

static bool take_exponent(Reader *reader, long long *exponent) {
    const long long beyond_any_number = 1000000000000;
    bool is_negative = !take(reader, "+") && take(reader, "-");
    if (!is_digit(*reader->at)) return false;
    for (; is_digit(*reader->at); reader->at++) {
        if (*exponent < beyond_any_number) *exponent = *exponent * 10 + (*reader->at - '0');
    }
    if (is_negative) *exponent = -*exponent;
    return true;
}

static bool sum_digits(const char *digits, size_t count, uint64_t *sum) {
    for (size_t index = 0; index < count; index++) {
        uint64_t digit = (uint64_t)(digits[index] - '0');
        if (*sum > (UINT64_MAX - digit) / 10) return false;
        *sum = *sum * 10 + digit;
    }
    return true;
}

static bool read_number(Reader *reader, Token *token) {
    size_t count = 0;
    long long exponent = 0;
    token->is_negative = take(reader, "-");
    if (!take_digits(reader, &count)) return not_json(reader, "expected a value");
    size_t before_point = count;
    const char *after_whole = reader->at;
    bool is_valid = count == 1 || reader->spare[0] != '0';
    if (is_valid && take(reader, ".")) is_valid = take_digits(reader, &count);
    if (is_valid && (take(reader, "e") || take(reader, "E"))) is_valid = take_exponent(reader, &exponent);
    if (!is_valid) return not_json(reader, "invalid number");

    token->is_whole = reader->at == after_whole && sum_digits(reader->spare, count, &token->magnitude);
    if (token->is_whole) token->number = (double)token->magnitude;
    else token->number = scaled(reader->spare, count, exponent - (long long)(count - before_point));
    if (token->number > DBL_MAX) return not_json(reader, "number out of range");
    if (token->is_negative) token->number = -token->number;

    // -0 is no integer, since it would lose its sign.
    bool fits = token->is_negative ? token->magnitude - 1 <= INT64_MAX : token->magnitude <= INT64_MAX;
    token->kind = token->is_whole && fits ? KIND_INTEGER : KIND_NUMBER;
    return true;
}

// Gives NULL if the object has no such key.
static Token *field_of(Token *object, Text name) {
    Token *field = object + 1;
    for (size_t index = 0; index < object->count; index++, field += field->size) {
        if (is_same_text(field->name, name)) return field;
    }
    return NULL;
}

// A key that is given twice has its last value.
static void drop_field(Reader *reader, Token *object, Text name) {
    Token *field = field_of(object, name);
    if (!field) return;
    Token *rest = field + field->size, *end = token_at(reader, token_count(reader));
    reader->tokens->length -= field->size * sizeof *field;
    memmove(field, rest, (size_t)(end - rest) * sizeof *field);
    object->count--;
}

static bool read_value(Reader *reader, Text name, int depth);

// The tokens move as they grow, so the list or object is known by its index.
static bool read_contents(Reader *reader, size_t index, int depth) {
    bool is_object = token_at(reader, index)->kind == KIND_FIELDS;
    const char *closer = is_object ? "}" : "]";
    if (depth >= MOST_NESTING) return not_json(reader, "nested too deeply");
    if (take_mark(reader, closer)) return true;
    do {
        Text name = text_of("");
        if (is_object) {
            if (!take_mark(reader, "\"")) return not_json(reader, "expected a key");
            if (!read_string(reader, &name)) return false;
            if (!take_mark(reader, ":")) return not_json(reader, "expected `:`");
            drop_field(reader, token_at(reader, index), name);
        }
        if (!read_value(reader, name, depth + 1)) return false;
        token_at(reader, index)->count++;
    } while (take_mark(reader, ","));
    token_at(reader, index)->size = token_count(reader) - index;
    return take_mark(reader, closer) || not_json(reader, is_object ? "expected `,` or `}`" : "expected `,` or `]`");
}

static bool read_value(Reader *reader, Text name, int depth) {
    size_t index = token_count(reader);
    if (!reserve(reader->tokens, (index + 1) * sizeof(Token))) return no_memory_for_call();
    reader->tokens->length += sizeof(Token);
    Token *token = (Token *)memset(token_at(reader, index), 0, sizeof(Token));
    token->name = name;
    token->size = 1;
    skip_spaces(reader);
    char first = *reader->at;
    if (take(reader, "null")) {
        token->kind = KIND_NOTHING;
        return true;
    }
    if (take(reader, "true") || take(reader, "false")) {
        token->kind = KIND_BOOLEAN;
        token->boolean = first == 't';
        return true;
    }
    if (take(reader, "\"")) {
        token->kind = KIND_TEXT;
        return read_string(reader, &token->text);
    }
    if (take(reader, "[") || take(reader, "{")) {
        token->kind = first == '[' ? KIND_ITEMS : KIND_FIELDS;
        return read_contents(reader, index, depth);
    }
    return read_number(reader, token);
}

// Fills `tokens`, whose names and text are kept in `strings`.
static bool read_json(const char *line, Buffer *tokens, Buffer *strings) {
    Text text = text_of(line);
    if (!is_utf8(text)) return fail("bad-script-line", "the call is not UTF-8 text");
    if (!reserve(strings, text.length + EXPONENT_ROOM)) return no_memory_for_call();
    clear(tokens);
    Reader reader = {line, line, tokens, strings->bytes};
    if (!read_value(&reader, text_of(""), 0)) return false;
    skip_spaces(&reader);
    return !*reader.at || not_json(&reader, "trailing characters");
}

#endif
