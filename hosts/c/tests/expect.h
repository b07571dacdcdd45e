#ifndef EXPECT_H
#define EXPECT_H

#include <string.h>
#include <tagalong.h>

#include "../tools/files.h"

// Unlike `assert`, no flag turns it off.
#define EXPECT(condition) expect_that((condition), #condition, __FILE__, __LINE__)

// The call fails, with that code and some message.
#define EXPECT_ERROR(code, call) EXPECT(!(call) && same(tagalong_error_code(), code) && *tagalong_error_message())

static inline bool same(const char *found, const char *wanted) { return found && strcmp(found, wanted) == 0; }

static inline void expect_that(bool holds, const char *condition, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: expected %s\nlast error: %s: %s\n", file, line, condition, tagalong_error_code(),
            tagalong_error_message());
    exit(1);
}

static inline TagalongPack *open_pack(const char *path, const TagalongOptions *options) {
    size_t length;
    uint8_t *bytes = read_file(path, &length);
    TagalongPack *pack = tagalong_pack_new(bytes, length, options);
    free(bytes);
    EXPECT(pack != NULL);
    return pack;
}

#endif
