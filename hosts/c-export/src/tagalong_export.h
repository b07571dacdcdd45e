/* What an exported pack adds to tagalong.h. */

#ifndef TAGALONG_EXPORT_H
#define TAGALONG_EXPORT_H

#include "tagalong.h"

/** The game's allocator. Its functions run on the thread of a call, and must not call Tagalong or switch fibers. */
typedef struct TagalongAllocator {
    /** As `realloc`, with blocks aligned to 8 bytes or more. `block` may be NULL, and `size` is never 0. */
    void *(*reallocate)(void *context, void *block, size_t size);
    /** As `free`. `block` is never NULL. */
    void (*release)(void *context, void *block);
    void *context;
} TagalongAllocator;

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Copies the allocator that all packs and worlds use. NULL goes back to the C library's. Call it only while there is
 * no pack or world. Gives false if it lacks a function.
 */
bool tagalong_set_allocator(const TagalongAllocator *allocator);

/** `realloc` and `free` on that allocator, for the typed bindings. */
void *tagalong_realloc(void *block, size_t size);
void tagalong_free(void *block);

#ifdef __cplusplus
}
#endif

#endif
