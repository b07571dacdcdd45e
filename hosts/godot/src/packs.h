// Compiled packs, which nodes share.

#ifndef PACKS_H
#define PACKS_H

#include <tagalong.h>

// Gives the pack that another node has for the same bytes and options, or else compiles one. With `add_ons`, which may
// hold none, the files are bundles. Gives NULL on failure, and libtagalong has the error.
TagalongPack *acquire_pack(TagalongBytes game, const TagalongBytes *add_ons, size_t count, TagalongOptions options);

// Frees it if no other node has it. NULL is allowed.
void release_pack(TagalongPack *pack);

#endif
