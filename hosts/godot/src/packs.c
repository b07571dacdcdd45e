#include "packs.h"

#include <stdatomic.h>
#include <string.h>

#include "variant.h"

typedef struct Shared {
    // All that it was compiled from. A path would not do, since its file may have changed.
    Buffer source;
    TagalongPack *pack;
    size_t users;
    struct Shared *next;
} Shared;

static Shared *all_shared;

// Nodes may be on different threads. None compiles while it holds the lock, so a wait is short.
static atomic_flag is_locked = ATOMIC_FLAG_INIT;

static void lock(void) {
    while (atomic_flag_test_and_set(&is_locked)) continue;
}

static void unlock(void) { atomic_flag_clear(&is_locked); }

static void append_number(Buffer *source, uint64_t number) {
    append_bytes(source, (const char *)&number, sizeof number);
}

static void append_file(Buffer *source, TagalongBytes file) {
    append_number(source, file.length);
    append_bytes(source, (const char *)file.bytes, file.length);
}

static TagalongPack *use_again(const Buffer *source) {
    TagalongPack *pack = NULL;
    lock();
    for (Shared *shared = all_shared; shared && !pack; shared = shared->next) {
        if (shared->source.length == source->length && !memcmp(shared->source.bytes, source->bytes, source->length)) {
            shared->users++;
            pack = shared->pack;
        }
    }
    unlock();
    return pack;
}

// Takes the source's bytes over.
static void share(Buffer source, TagalongPack *pack) {
    Shared *shared = reallocate(NULL, sizeof *shared);
    lock();
    *shared = (Shared){.source = source, .pack = pack, .users = 1, .next = all_shared};
    all_shared = shared;
    unlock();
}

TagalongPack *acquire_pack(TagalongBytes game, const TagalongBytes *add_ons, size_t count, TagalongOptions options) {
    Buffer source = {0};
    append_number(&source, options.memory_bytes);
    append_number(&source, options.time_milliseconds);
    append_number(&source, options.no_jit);
    append_number(&source, add_ons != NULL);
    append_file(&source, game);
    for (size_t index = 0; index < count; index++) append_file(&source, add_ons[index]);

    TagalongPack *pack = use_again(&source);
    if (pack) {
        free(source.bytes);
        return pack;
    }
    pack = add_ons ? tagalong_link(game.bytes, game.length, add_ons, count, &options)
                   : tagalong_pack_new(game.bytes, game.length, &options);
    if (pack) share(source, pack);
    else free(source.bytes);
    return pack;
}

void release_pack(TagalongPack *pack) {
    if (!pack) return;
    lock();
    Shared **link = &all_shared;
    while ((*link)->pack != pack) link = &(*link)->next;
    Shared *shared = *link;
    bool is_last = --shared->users == 0;
    if (is_last) *link = shared->next;
    unlock();
    if (!is_last) return;
    tagalong_pack_free(pack);
    free(shared->source.bytes);
    free(shared);
}
