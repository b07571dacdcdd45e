#include "json.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_DEPTH = 128 };

typedef struct {
    char *at;
    Token *next;
} Parser;

long hexadecimal(const char *digits, int count) {
    long value = 0;
    for (int index = 0; index < count; index++) {
        unsigned char digit = digits[index];
        if (!isxdigit(digit)) return -1;
        value = value * 16 + (isdigit(digit) ? digit - '0' : tolower(digit) - 'a' + 10);
    }
    return value;
}

static bool take(Parser *parser, const char *word) {
    parser->at += strspn(parser->at, " \t\r");
    bool found = strncmp(parser->at, word, strlen(word)) == 0;
    if (found) parser->at += strlen(word);
    return found;
}

static long utf16_unit(Parser *parser) {
    long unit = strncmp(parser->at, "\\u", 2) == 0 ? hexadecimal(parser->at + 2, 4) : -1;
    if (unit >= 0) parser->at += 6;
    return unit;
}

// Gives the end of what it wrote, or NULL.
static char *unescape(Parser *parser, char *out) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = parser->at[1] ? strchr(letters, parser->at[1]) : NULL;
    if (letter) {
        parser->at += 2;
        *out = meanings[letter - letters];
        return out + 1;
    }
    long point = utf16_unit(parser);
    if (point < 0 || (point & 0xfc00) == 0xdc00) return NULL;
    if ((point & 0xfc00) == 0xd800) {
        long low = utf16_unit(parser);
        if ((low & 0xfc00) != 0xdc00) return NULL;
        point = 0x10000 + ((point & 0x3ff) << 10) + (low & 0x3ff);
    }
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    int tail = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *out++ = leads[tail] | point >> 6 * tail;
    while (tail--) *out++ = 0x80 | (point >> 6 * tail & 0x3f);
    return out;
}

// The module trusts its host to pass UTF-8. Gives the length of one character, or 0.
static int character_bytes(const unsigned char *at) {
    if (*at < 0x80) return *at >= ' ';
    int length = *at < 0xc2 ? 0 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : *at < 0xf5 ? 4 : 0;
    int least = *at == 0xe0 ? 0xa0 : *at == 0xf0 ? 0x90 : 0x80, most = *at == 0xed ? 0x9f : *at == 0xf4 ? 0x8f : 0xbf;
    for (int index = 1; index < length; index++, least = 0x80, most = 0xbf) {
        if (at[index] < least || at[index] > most) return 0;
    }
    return length;
}

// Reads what follows an opening quote.
static bool string(Parser *parser, Text *text) {
    char *start = parser->at, *out = start;
    while (*parser->at != '"') {
        int length = character_bytes((unsigned char *)parser->at);
        if (length == 0) return false;
        if (*parser->at != '\\') {
            while (length--) *out++ = *parser->at++;
        } else if (!(out = unescape(parser, out))) {
            return false;
        }
    }
    parser->at++;
    *text = (Text){start, out - start};
    return true;
}

// Every `int` of the rules is exact as a float, and the pack refuses a float that is not one.
static bool number(Parser *parser, Value *value) {
    char *end = parser->at + strspn(parser->at, "0123456789+-.eE");
    if (end == parser->at) return false;
    *value = (Value){NUMBER, .number = strtod(parser->at, &parser->at)};
    return parser->at == end && isfinite(value->number);
}

static bool value(Parser *parser, Text name, int depth);

static bool contents(Parser *parser, Token *token, uint8_t kind, int depth) {
    const char *closer = kind == ITEMS ? "]" : "}";
    token->value.kind = kind;
    if (take(parser, closer)) return true;
    do {
        Text name = {"", 0};
        if (kind == FIELDS && !(take(parser, "\"") && string(parser, &name) && take(parser, ":"))) return false;
        if (depth == MAX_DEPTH || !value(parser, name, depth + 1)) return false;
        token->value.count++;
    } while (take(parser, ","));
    token->size = parser->next - token;
    return take(parser, closer);
}

static bool value(Parser *parser, Text name, int depth) {
    Token *token = parser->next++;
    token->name = name;
    token->size = 1;
    if (take(parser, "[")) return contents(parser, token, ITEMS, depth);
    if (take(parser, "{")) return contents(parser, token, FIELDS, depth);
    if (take(parser, "\"")) {
        token->value.kind = TEXT;
        return string(parser, &token->text);
    }
    if ((token->value.boolean = take(parser, "true")) || take(parser, "false")) {
        token->value.kind = BOOLEAN;
        return true;
    }
    return take(parser, "null") || number(parser, &token->value);
}

Token *parse_json(char *json, size_t length) {
    // Each token but the last takes at least a byte.
    Token *tokens = calloc(length + 1, sizeof *tokens);
    Parser parser = {json, tokens};
    if (tokens && value(&parser, (Text){"", 0}, 0) && take(&parser, "") && parser.at == json + length) return tokens;
    free(tokens);
    return NULL;
}

const Token *field_of(const Token *object, const char *name) {
    for (const Token *field = object + 1; field < object + object->size; field += field->size) {
        if (field->name.length == strlen(name) && memcmp(field->name.bytes, name, strlen(name)) == 0) return field;
    }
    return NULL;
}
