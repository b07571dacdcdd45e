#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "floats.h"
#include "json.h"

#define LARGEST_INT 9007199254740991.0

static void write_int(Buffer *json, int64_t whole) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, whole);
    append(json, digits);
}

// Writes the fewest digits that read back as `size`, and gives the first one's power of ten.
static int shortest(double size, char digits[static DBL_DECIMAL_DIG + 1]) {
    for (int places = size < DBL_MIN ? 0 : DBL_DIG - 1;; places++) {
        char printed[48];
        snprintf(printed, sizeof printed, "%.*e", places, size);
        const char *mark = strrchr(printed, 'e');
        int power = atoi(mark + 1);
        snprintf(digits, DBL_DECIMAL_DIG + 1, "%c%.*s", printed[0], places, mark - places);
        if (places < DBL_DECIMAL_DIG - 1 && scaled(digits, power - places) != size) continue;
        while (digits[places] == '0') digits[places--] = 0;
        return power;
    }
}

// As the command line spells it, so that recordings compare as text.
static void write_float(Buffer *json, double number) {
    if (fabs(number) <= LARGEST_INT && number == (double)(int64_t)number) {
        write_int(json, (int64_t)number);
        return;
    }
    char digits[DBL_DECIMAL_DIG + 1], text[64];
    int power = shortest(fabs(number), digits), count = (int)strlen(digits), before = power + 1;
    if (power < -6 || power > 20)
        snprintf(text, sizeof text, "%c%s%se%+d", digits[0], count > 1 ? "." : "", digits + 1, power);
    else if (power < 0) snprintf(text, sizeof text, "0.%.*s%s", -before, "00000", digits);
    else if (count > before) snprintf(text, sizeof text, "%.*s.%s", before, digits, digits + before);
    else snprintf(text, sizeof text, "%s%.*s", digits, before - count, "00000000000000000000");
    append(json, number < 0 ? "-" : "");
    append(json, text);
}

static void write_text(Buffer *json, const Variant *value) {
    Buffer text = {0};
    append_string(&text, value);
    append(json, "\"");
    for (size_t at = 0; at < text.length; at++) {
        unsigned char byte = (unsigned char)text.bytes[at];
        if (byte >= ' ' && byte != '"' && byte != '\\') {
            append_bytes(json, text.bytes + at, 1);
            continue;
        }
        const char *escaped = ESCAPED, *shorthand = byte ? strchr(escaped, byte) : NULL;
        char escape[8];
        if (shorthand) snprintf(escape, sizeof escape, "\\%c", ESCAPES[shorthand - escaped]);
        else snprintf(escape, sizeof escape, "\\u%04x", byte);
        append(json, escape);
    }
    append(json, "\"");
    free(text.bytes);
}

static const char *write_value(Buffer *json, const Variant *value, int depth);

static const char *write_list(Buffer *json, const Variant *list, int depth) {
    const char *problem = NULL;
    append(json, "[");
    for (int64_t index = 0, count = size_of(list); index < count && !problem; index++) {
        Variant value = item(list, index);
        append(json, index ? "," : "");
        problem = write_value(json, &value, depth + 1);
        drop(value);
    }
    append(json, "]");
    return problem;
}

static const char *write_record(Buffer *json, const Variant *record, int depth) {
    const char *problem = NULL;
    Variant keys = call_with(record, "keys", NULL, 0);
    append(json, "{");
    for (int64_t index = 0, count = size_of(&keys); index < count && !problem; index++) {
        Variant key = item(&keys, index), value = lookup(record, &key);
        Type type = type_of(&key);
        append(json, index ? "," : "");
        if (type == INT) {
            append(json, "\"");
            write_int(json, as_int(&key));
            append(json, "\"");
        } else if (type == STRING || type == STRING_NAME) {
            write_text(json, &key);
        } else {
            problem = "a key is a String, a StringName or an int";
        }
        append(json, ":");
        if (!problem) problem = write_value(json, &value, depth + 1);
        drop(key);
        drop(value);
    }
    append(json, "}");
    drop(keys);
    return problem;
}

static const char *write_value(Buffer *json, const Variant *value, int depth) {
    Type type = type_of(value);
    if (depth > MAX_DEPTH) return "a value is nested too deeply, or contains itself";
    if (type == DICTIONARY) return write_record(json, value, depth);
    if (type >= ARRAY && type <= LAST_PACKED_ARRAY) return write_list(json, value, depth);
    if (type == FLOAT && !isfinite(as_float(value))) return "a float is NAN or infinite";

    if (type == NIL) append(json, "null");
    else if (type == BOOL) append(json, as_bool(value) ? "true" : "false");
    else if (type == INT) write_int(json, as_int(value));
    else if (type == FLOAT) write_float(json, as_float(value));
    else if (type == STRING || type == STRING_NAME) write_text(json, value);
    else return "a value is null, a bool, an int, a float, a String, an Array or a Dictionary";
    return NULL;
}

const char *write_json(Buffer *json, const Variant *value) {
    fenv_t callers = use_default_floats();
    const char *problem = write_value(json, value, 0);
    fesetenv(&callers);
    return problem;
}
