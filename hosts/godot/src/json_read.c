#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "floats.h"
#include "json.h"

#define DIGITS "0123456789"

// Far past any double, and far from overflowing a long.
enum { WILDEST_POWER = 100000000 };

typedef struct {
    const char *at;
    bool has_failed;
} Reader;

double scaled(const char *digits, long tens) {
    char power[24];
    snprintf(power, sizeof power, "e%ld", tens);
    Buffer text = {0};
    append(&text, digits);
    append(&text, power);
    fenv_t callers = use_default_floats();
    double number = strtod(text.bytes, NULL);
    fesetenv(&callers);
    free(text.bytes);
    return number;
}

static bool take(Reader *reader, const char *word) {
    reader->at += strspn(reader->at, " \t\r\n");
    bool is_there = !reader->has_failed && strncmp(reader->at, word, strlen(word)) == 0;
    if (is_there) reader->at += strlen(word);
    return is_there;
}

static bool expect(Reader *reader, bool holds) {
    reader->has_failed |= !holds;
    return holds;
}

static void read_digits(Reader *reader, Buffer *digits) {
    size_t count = strspn(reader->at, DIGITS);
    expect(reader, count > 0);
    append_bytes(digits, reader->at, count);
    reader->at += count;
}

static Variant read_number(Reader *reader) {
    Buffer digits = {0};
    append(&digits, take(reader, "-") ? "-" : "");
    read_digits(reader, &digits);
    errno = 0;
    long long whole = strtoll(digits.bytes, NULL, 10);
    bool is_int = errno == 0;
    size_t before_point = digits.length;
    long tens = 0;
    if (*reader->at == '.') {
        is_int = false;
        reader->at++;
        read_digits(reader, &digits);
    }
    if (*reader->at == 'e' || *reader->at == 'E') {
        is_int = false;
        char *end;
        tens = strtol(++reader->at, &end, 10);
        if (!expect(reader, end != reader->at && tens > -WILDEST_POWER && tens < WILDEST_POWER)) tens = 0;
        reader->at = end;
    }
    double number = is_int ? 0 : scaled(digits.bytes, tens - (long)(digits.length - before_point));
    free(digits.bytes);
    expect(reader, isfinite(number));
    return is_int ? integer(whole) : wrap(FLOAT, &number);
}

static uint32_t read_unit(Reader *reader) {
    char digits[5] = {0};
    if (!expect(reader, strncmp(reader->at, "\\u", 2) == 0)) return 0;
    if (!expect(reader, strspn(reader->at + 2, DIGITS "abcdefABCDEF") >= 4)) return 0;
    memcpy(digits, reader->at + 2, 4);
    reader->at += 6;
    return (uint32_t)strtoul(digits, NULL, 16);
}

static uint32_t read_escape(Reader *reader) {
    const char *escapes = ESCAPES, *shorthand = reader->at[1] ? strchr(escapes, reader->at[1]) : NULL;
    if (shorthand) {
        reader->at += 2;
        return (uint32_t)ESCAPED[shorthand - escapes];
    }
    uint32_t high = read_unit(reader);
    if (high < 0xd800 || high > 0xdfff) return high;
    uint32_t low = read_unit(reader);
    if (!expect(reader, high < 0xdc00 && low >= 0xdc00 && low <= 0xdfff)) return 0;
    return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

static Variant read_text(Reader *reader) {
    Buffer text = {0};
    while (!reader->has_failed) {
        size_t plain = strcspn(reader->at, "\"\\");
        append_bytes(&text, reader->at, plain);
        reader->at += plain;
        if (take(reader, "\"")) break;
        if (expect(reader, *reader->at != 0)) append_code_point(&text, read_escape(reader));
    }
    Variant result = from_utf8(text.bytes, text.length);
    free(text.bytes);
    return result;
}

static Variant read_value(Reader *reader, int depth);

static Variant read_list(Reader *reader, int depth) {
    Variant list = empty(ARRAY);
    if (take(reader, "]")) return list;
    do push(&list, read_value(reader, depth + 1));
    while (take(reader, ","));
    expect(reader, take(reader, "]"));
    return list;
}

static Variant read_record(Reader *reader, int depth) {
    Variant record = empty(DICTIONARY);
    if (take(reader, "}")) return record;
    do {
        expect(reader, take(reader, "\""));
        Variant key = read_text(reader);
        expect(reader, take(reader, ":"));
        put(&record, key, read_value(reader, depth + 1));
    } while (take(reader, ","));
    expect(reader, take(reader, "}"));
    return record;
}

static Variant read_value(Reader *reader, int depth) {
    if (!expect(reader, depth <= MAX_DEPTH)) return NULL_VARIANT;
    if (take(reader, "\"")) return read_text(reader);
    if (take(reader, "{")) return read_record(reader, depth);
    if (take(reader, "[")) return read_list(reader, depth);
    if (take(reader, "true")) return boolean(true);
    if (take(reader, "false")) return boolean(false);
    return take(reader, "null") ? NULL_VARIANT : read_number(reader);
}

bool read_json(const char *json, Variant *value) {
    Reader reader = {json, false};
    *value = read_value(&reader, 0);
    bool is_json = take(&reader, "") && *reader.at == 0;
    if (!is_json) replace(value, NULL_VARIANT);
    return is_json;
}
