// address-space PROBE.wasm, under a `ulimit -v` of less than the 4 GiB that a pack can address.

#define _POSIX_C_SOURCE 200809L

#include <sys/resource.h>

#include "expect.h"

enum { MOST_WORLDS = 60 };

static void many_worlds_fit(const char *path, TagalongOptions options, int count) {
    TagalongPack *pack = open_pack(path, &options);
    TagalongWorld *worlds[MOST_WORLDS];
    char line[64];
    for (int index = 0; index < count; index++) {
        EXPECT((worlds[index] = tagalong_world_new(pack, 0)) != NULL);
        snprintf(line, sizeof line, "{\"set\":\"total\",\"value\":%d}", index);
        EXPECT(tagalong_play(worlds[index], line) != NULL);
    }
    for (int index = 0; index < count; index++) {
        snprintf(line, sizeof line, "{\"value\":%d}", index);
        EXPECT(same(tagalong_play(worlds[index], "{\"get\":\"total\"}"), line));
        tagalong_world_free(worlds[index]);
    }
    tagalong_pack_free(pack);
}

// With a high limit a world reserves only part of it, and has to move when it grows past that.
static void a_world_outgrows_what_it_reserved(const char *path, uint32_t no_jit) {
    static uint8_t save[100 << 20];
    TagalongPack *pack = open_pack(path, &(TagalongOptions){.no_jit = no_jit});
    TagalongWorld *world = tagalong_world_new(pack, 0);
    EXPECT(tagalong_play(world, "{\"set\":\"total\",\"value\":5}") != NULL);
    EXPECT_ERROR("corrupt-save", tagalong_load(world, save, sizeof save));
    EXPECT(same(tagalong_play(world, "{\"get\":\"total\"}"), "{\"value\":5}"));
    tagalong_world_free(world);
    tagalong_pack_free(pack);
}

int main(int count, char **arguments) {
    struct rlimit limit;
    EXPECT(count == 2 && getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < (rlim_t)4 << 30);
    for (uint32_t no_jit = 0; no_jit <= 1; no_jit++) {
        many_worlds_fit(arguments[1], (TagalongOptions){.memory_bytes = 16 << 20, .no_jit = no_jit}, MOST_WORLDS);
        many_worlds_fit(arguments[1], (TagalongOptions){.no_jit = no_jit}, 10);
        a_world_outgrows_what_it_reserved(arguments[1], no_jit);
    }
}
