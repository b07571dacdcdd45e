/* These make the bindings below use the allocator that `tagalong_set_allocator` was given. */
#include "tagalong_export.h"
#ifndef TAGALONG_REALLOC
#define TAGALONG_REALLOC tagalong_realloc
#define TAGALONG_FREE tagalong_free
#endif

