// Writes what a module returned as JSON.

#ifndef TAGALONG_ANSWERS_H
#define TAGALONG_ANSWERS_H

#include "json.h"

// Each kind of answer has one of these.
typedef void Writer(Buffer *to, const Instance *instance, Slice list);

static void write_plain(Buffer *to, const char *string) { append(to, text_of(string)); }

static void write_hexadecimal(Buffer *to, uint8_t byte) {
    static const char DIGITS[] = "0123456789abcdef";
    const char pair[] = {DIGITS[byte >> 4], DIGITS[byte & 15]};
    append(to, text_at(pair, 2));
}

static void write_escape(Buffer *to, char byte) {
    const char *escaped = byte ? strchr(ESCAPED_BYTES, byte) : NULL;
    write_plain(to, escaped ? "\\" : "\\u00");
    if (escaped) append(to, text_at(ESCAPE_LETTERS + (escaped - ESCAPED_BYTES), 1));
    else write_hexadecimal(to, (uint8_t)byte);
}

static void write_string(Buffer *to, Text text) {
    size_t written = 0;
    write_plain(to, "\"");
    for (size_t at = 0; at < text.length; at++) {
        char byte = text.bytes[at];
        if ((uint8_t)byte >= ' ' && byte != '"' && byte != '\\') continue;
        append(to, text_at(text.bytes + written, at - written));
        write_escape(to, byte);
        written = at + 1;
    }
    append(to, text_at(text.bytes + written, text.length - written));
    write_plain(to, "\"");
}

// A list of fields, which is being written from `next` on.
typedef struct {
    const Instance *instance;
    Slice list;
    uint32_t next;
} Fields;

// Writes the next field, with its contents.
static void write_field(Buffer *to, Fields *fields, bool is_named, int depth) {
    Field field;
    read_item(fields->instance, fields->list, fields->next++, &field, sizeof field);
    if (depth > MOST_NESTING) tagalong_module_trap("it gave a malformed value");
    if (is_named) {
        write_string(to, view_text(fields->instance, field.name));
        write_plain(to, ":");
    }
    bool is_record = field.value.kind == KIND_FIELDS;
    switch (field.value.kind) {
    case KIND_NOTHING: write_plain(to, "null"); break;
    case KIND_BOOLEAN: write_plain(to, field.value.as.boolean ? "true" : "false"); break;
    case KIND_INTEGER: write_integer(to, field.value.as.integer); break;
    case KIND_NUMBER: write_number(to, field.value.as.number); break;
    case KIND_TEXT: write_string(to, view_text(fields->instance, field.value.as.text)); break;
    case KIND_ITEMS:
    case KIND_FIELDS:
        write_plain(to, is_record ? "{" : "[");
        for (uint32_t index = 0; index < field.value.as.count; index++) {
            if (index > 0) write_plain(to, ",");
            write_field(to, fields, is_record, depth + 1);
        }
        write_plain(to, is_record ? "}" : "]");
        break;
    default: tagalong_module_trap("it gave a malformed value");
    }
}

static void write_outcomes(Buffer *to, const Instance *instance, Slice list) {
    write_plain(to, "[");
    for (uint32_t index = 0; index < list.length; index++) {
        Outcome outcome;
        read_item(instance, list, index, &outcome, sizeof outcome);
        write_plain(to, index > 0 ? ",{\"name\":" : "{\"name\":");
        write_string(to, view_text(instance, outcome.name));
        write_plain(to, ",\"args\":{");
        Fields fields = {instance, outcome.args, 0};
        while (fields.next < fields.list.length) {
            if (fields.next > 0) write_plain(to, ",");
            write_field(to, &fields, true, 0);
        }
        write_plain(to, "}}");
    }
    write_plain(to, "]");
}

static void write_first_field(Buffer *to, const Instance *instance, Slice list) {
    Fields fields = {instance, list, 0};
    write_field(to, &fields, false, 0);
}

static void write_names(Buffer *to, const Instance *instance, Slice list) {
    write_plain(to, "[");
    for (uint32_t index = 0; index < list.length; index++) {
        Slice name;
        read_item(instance, list, index, &name, sizeof name);
        if (index > 0) write_plain(to, ",");
        write_string(to, view_text(instance, name));
    }
    write_plain(to, "]");
}

static void write_floats(Buffer *to, const Instance *instance, Slice list) {
    write_plain(to, "[");
    for (uint32_t index = 0; index < list.length; index++) {
        double number;
        read_item(instance, list, index, &number, sizeof number);
        if (index > 0) write_plain(to, ",");
        write_float(to, number);
    }
    write_plain(to, "]");
}

static void write_save(Buffer *to, const Instance *instance, Slice list) {
    Text save = view_text(instance, list);
    write_plain(to, "\"");
    for (size_t at = 0; at < save.length; at++) write_hexadecimal(to, (uint8_t)save.bytes[at]);
    write_plain(to, "\"");
}

#endif
