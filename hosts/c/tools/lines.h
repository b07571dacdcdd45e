// What every C player of scripts needs: the lines going in, and JSON text coming out.

#ifndef LINES_H
#define LINES_H

#include <stdbool.h>
#include <string.h>

#include "files.h"

typedef struct {
    char *text; // Ends in a zero, and holds another only if the script does.
    size_t length;
    size_t number;
} Line;

// Calls `play` with each line that is not blank.
static inline void each_line(const char *path, void (*play)(Line line, void *world), void *world) {
    size_t length;
    char *script = (char *)read_file(path, &length);
    char *at = script + (strncmp(script, "\xef\xbb\xbf", 3) == 0 ? 3 : 0), *end = script + length;
    for (size_t number = 1; at < end; number++) {
        char *stop = memchr(at, '\n', end - at);
        Line line = {at, (stop ? stop : end) - at, number};
        at[line.length] = 0;
        if (strspn(at, " \t\r") < line.length) play(line, world);
        at += line.length + 1;
    }
    free(script);
}

// Prints what goes between a JSON string's quotes.
static inline void print_escaped(const char *text, size_t length) {
    static const char special[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    for (size_t index = 0; index < length; index++) {
        unsigned char byte = text[index];
        const char *found = byte ? strchr(special, byte) : NULL;
        if (found) printf("\\%c", letters[found - special]);
        else if (byte < ' ') printf("\\u%04x", byte);
        else putchar(byte);
    }
}

static inline void print_bad_line(Line line, const char *problem) {
    printf("{\"error\":{\"code\":\"bad-script-line\",\"message\":\"line %zu: ", line.number);
    print_escaped(problem, strlen(problem));
    puts("\"}}");
}

static inline void print_error(const char *code, size_t code_length, const char *message, size_t message_length) {
    fputs("{\"error\":{\"code\":\"", stdout);
    print_escaped(code, code_length);
    fputs("\",\"message\":\"", stdout);
    print_escaped(message, message_length);
    puts("\"}}");
}

#endif
