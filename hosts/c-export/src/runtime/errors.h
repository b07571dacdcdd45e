// Each thread's last failure. It has a fixed size, so that running out of memory can be reported too.

#ifndef TAGALONG_ERRORS_H
#define TAGALONG_ERRORS_H

#include "compiler.h"
#include "text.h"

static THREAD_LOCAL char error_code[64], error_message[4096];

// Adds to a C string. What does not fit is cut off between two characters, and a zero becomes U+FFFD.
static void extend(char *string, size_t room, Text text) {
    const size_t longest_character = 4;
    char *end = string + strlen(string);
    for (size_t at = 0; at < text.length; at++) {
        size_t needed = is_continuation(text.bytes[at]) ? 1 : longest_character;
        if ((size_t)(end - string) + needed >= room) break;
        if (text.bytes[at]) *end++ = text.bytes[at];
        else end = encode_utf8(end, 0xfffd);
    }
    *end = 0;
}

static void extend_message(Text text) { extend(error_message, sizeof error_message, text); }

// Each of these gives false, for its caller to return.

static bool fail_with(Text code, Text message) {
    error_code[0] = error_message[0] = 0;
    extend(error_code, sizeof error_code, code);
    extend_message(message);
    return false;
}

static bool fail(const char *code, const char *message) { return fail_with(text_of(code), text_of(message)); }

// The message is `before`, the name in backticks, and `after`.
static bool fail_naming(const char *code, const char *before, Text name, const char *after) {
    fail(code, before);
    extend_message(text_of("`"));
    extend_message(name);
    extend_message(text_of("`"));
    extend_message(text_of(after));
    return false;
}

static bool no_memory_for_call(void) { return fail("out-of-memory", "there is no memory for the call"); }

static bool no_memory_for_reply(void) {
    return fail("out-of-memory", "the call was made, but there is no memory for its reply");
}

static bool is_given(const void *pointer, const char *name) {
    return pointer || fail_naming("bad-argument", "", text_of(name), " is NULL");
}

static bool is_buffer(const void *start, size_t length) { return length == 0 || is_given(start, "the buffer"); }

#endif
