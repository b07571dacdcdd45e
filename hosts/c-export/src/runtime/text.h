// Bytes that belong to someone else, and UTF-8.

#ifndef TAGALONG_TEXT_H
#define TAGALONG_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *bytes;
    size_t length;
} Text;

static Text text_at(const void *bytes, size_t length) {
    Text text = {(const char *)bytes, length};
    return text;
}

static Text text_of(const char *string) { return text_at(string, strlen(string)); }

static bool is_same_text(Text left, Text right) {
    return left.length == right.length && memcmp(left.bytes, right.bytes, left.length) == 0;
}

static bool is_continuation(char byte) { return ((uint8_t)byte & 0xc0) == 0x80; }

// The module trusts that the text it is given is valid.
static bool is_utf8(Text text) {
    static const uint32_t LEAST_POINTS[] = {0, 0x80, 0x800, 0x10000};
    for (size_t at = 0; at < text.length;) {
        uint32_t point = (uint8_t)text.bytes[at++];
        if (point < 0x80) continue;
        if (point < 0xc0 || point >= 0xf8) return false;
        size_t following = point < 0xe0 ? 1 : point < 0xf0 ? 2 : 3;
        point &= 0x3fu >> following;
        for (size_t index = 0; index < following; index++) {
            if (at == text.length || !is_continuation(text.bytes[at])) return false;
            point = point << 6 | ((uint8_t)text.bytes[at++] & 0x3fu);
        }
        if (point < LEAST_POINTS[following] || point > 0x10ffff || (point >= 0xd800 && point < 0xe000)) return false;
    }
    return true;
}

// Writes up to four bytes, and gives their end.
static char *encode_utf8(char *to, uint32_t point) {
    static const uint32_t MARKS[] = {0, 0xc0, 0xe0, 0xf0};
    int following = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    *to++ = (char)(MARKS[following] | point >> 6 * following);
    while (following-- > 0) *to++ = (char)(0x80 | (point >> 6 * following & 0x3f));
    return to;
}

static bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Gives -1 if it is not a hexadecimal digit.
static int hexadecimal_value(char letter) {
    if (is_digit(letter)) return letter - '0';
    if (letter >= 'a' && letter <= 'f') return letter - 'a' + 10;
    if (letter >= 'A' && letter <= 'F') return letter - 'A' + 10;
    return -1;
}

#endif
