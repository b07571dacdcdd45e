#ifndef FILES_H
#define FILES_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// The whole file, followed by a zero. The caller frees it. Exits if it cannot be read.
static inline uint8_t *read_file(const char *path, size_t *length) {
    FILE *file = fopen(path, "rb");
    uint8_t *bytes = NULL;
    *length = 0;
    for (size_t room = 1 << 16; file && (bytes = (uint8_t *)realloc(bytes, room)); room *= 2) {
        *length += fread(bytes + *length, 1, room - *length, file);
        if (*length < room) break;
    }
    if (!bytes || ferror(file)) {
        perror(path);
        exit(1);
    }
    fclose(file);
    bytes[*length] = 0;
    return bytes;
}

#endif
