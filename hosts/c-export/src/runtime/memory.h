// The game's allocator, and buffers that keep their room from one call to the next.

#ifndef TAGALONG_MEMORY_H
#define TAGALONG_MEMORY_H

#include "../tagalong_export.h"
#include "errors.h"

// It has no functions while the C library's are used.
static TagalongAllocator game_allocator;

bool tagalong_set_allocator(const TagalongAllocator *allocator) {
    static const TagalongAllocator NONE = ZEROED;
    if (allocator && !(allocator->reallocate && allocator->release)) {
        return fail("bad-argument", "an allocator needs both `reallocate` and `release`");
    }
    game_allocator = allocator ? *allocator : NONE;
    return true;
}

void *tagalong_realloc(void *block, size_t size) {
    if (size == 0) size = 1;
    if (game_allocator.reallocate) return game_allocator.reallocate(game_allocator.context, block, size);
    return realloc(block, size);
}

void tagalong_free(void *block) {
    if (!block) return;
    if (game_allocator.release) game_allocator.release(game_allocator.context, block);
    else free(block);
}

static void *allocate_zeros(size_t size) {
    void *block = tagalong_realloc(NULL, size);
    return block ? memset(block, 0, size) : NULL;
}

typedef struct {
    char *bytes;
    size_t length, capacity;
    // Something could not be added, so a writer need only look once, at the end.
    bool is_incomplete;
} Buffer;

// After this has worked `bytes` is not NULL, even for a size of 0.
static bool reserve(Buffer *buffer, size_t size) {
    if (size < buffer->capacity) return true;
    if (size > SIZE_MAX / 2) return false;
    size_t capacity = size + size / 2 + 64;
    char *bytes = (char *)tagalong_realloc(buffer->bytes, capacity);
    if (!bytes) return false;
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

static void clear(Buffer *buffer) {
    buffer->length = 0;
    buffer->is_incomplete = false;
}

static void append(Buffer *buffer, Text text) {
    if (buffer->is_incomplete || !reserve(buffer, buffer->length + text.length)) {
        buffer->is_incomplete = true;
        return;
    }
    memcpy(buffer->bytes + buffer->length, text.bytes, text.length);
    buffer->length += text.length;
}

static bool replace(Buffer *buffer, Text text) {
    clear(buffer);
    append(buffer, text);
    return !buffer->is_incomplete;
}

// Makes it a C string. Gives false if any of it is missing.
static bool terminate(Buffer *buffer) {
    append(buffer, text_at("", 1));
    return !buffer->is_incomplete;
}

static Text contents(const Buffer *buffer) { return text_at(buffer->bytes, buffer->length); }

#endif
