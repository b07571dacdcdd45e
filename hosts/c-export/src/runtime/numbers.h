// Numbers as decimal text. The C library's decimal point depends on the game's locale, so it is never given one, and
// the one that it prints is skipped.

#ifndef TAGALONG_NUMBERS_H
#define TAGALONG_NUMBERS_H

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "memory.h"

enum { EXPONENT_ROOM = 24, MOST_DIGITS = 17 };

// Gives the digits times a power of ten. It writes up to `EXPONENT_ROOM` bytes after them.
static double scaled(char *digits, size_t count, long long exponent) {
    snprintf(digits + count, EXPONENT_ROOM, "e%lld", exponent);
    return strtod(digits, NULL);
}

// The first digit is worth that power of ten.
typedef struct {
    char digits[MOST_DIGITS + EXPONENT_ROOM];
    int count, exponent;
} Decimal;

static Decimal rounded(double magnitude, int count) {
    char printed[64];
    snprintf(printed, sizeof printed, "%.*e", count - 1, magnitude);
    const char *exponent = strrchr(printed, 'e');
    Decimal decimal = {"", 0, atoi(exponent + 1)};
    for (const char *at = printed; at < exponent && decimal.count < count; at++) {
        if (is_digit(*at)) decimal.digits[decimal.count++] = *at;
    }
    return decimal;
}

// Rounds to the fewest digits that read back as the same number. For a few powers of two, libtagalong has one fewer.
static Decimal shortest(double magnitude) {
    // Any shorter spelling of a normal number is its first `DBL_DIG` digits without their trailing zeros.
    int count = magnitude < DBL_MIN ? 1 : DBL_DIG;
    Decimal decimal = rounded(magnitude, count);
    while (count < MOST_DIGITS && scaled(decimal.digits, (size_t)count, decimal.exponent - count + 1) != magnitude) {
        decimal = rounded(magnitude, ++count);
    }
    while (decimal.count > 1 && decimal.digits[decimal.count - 1] == '0') decimal.count--;
    return decimal;
}

static void write_integer(Buffer *to, long long integer) {
    char printed[24];
    snprintf(printed, sizeof printed, "%lld", integer);
    append(to, text_of(printed));
}

// Writes the digits from one position up to another, with zeros for those that the decimal lacks.
static void write_digits(Buffer *to, const Decimal *decimal, int start, int end) {
    for (int at = start; at < end; at++) append(to, text_at(at >= 0 && at < decimal->count ? decimal->digits + at : "0", 1));
}

// Spells it as libtagalong does, such as `2.0`, `0.001` or `1.5e+20`. JSON has only `null` for NaN.
static void write_float(Buffer *to, double number) {
    if (!(fabs(number) <= DBL_MAX)) {
        append(to, text_of("null"));
        return;
    }
    if (copysign(1, number) < 0) append(to, text_of("-"));
    Decimal decimal = shortest(fabs(number));
    if (decimal.exponent < -5 || decimal.exponent > 15) {
        write_digits(to, &decimal, 0, 1);
        if (decimal.count > 1) append(to, text_of("."));
        write_digits(to, &decimal, 1, decimal.count);
        append(to, text_of(decimal.exponent < 0 ? "e" : "e+"));
        write_integer(to, decimal.exponent);
    } else {
        int point = decimal.exponent + 1;
        write_digits(to, &decimal, point > 0 ? 0 : -1, point > 0 ? point : 0);
        append(to, text_of("."));
        write_digits(to, &decimal, point, decimal.count > point ? decimal.count : point + 1);
    }
}

// JSON has one kind of number, so 81.0 is written as 81.
static void write_number(Buffer *to, double number) {
    const double largest_int = 9007199254740991.0;
    if (fabs(number) <= largest_int && number == floor(number)) write_integer(to, (long long)number);
    else write_float(to, number);
}

#endif
