// stack ENDLESS.wasm: a pack whose `digest` calls itself for ever is an error on a thread of any size.

#include "../tools/small-thread.h"
#include "expect.h"

typedef struct {
    const char *path;
    TagalongOptions options;
} Trial;

static void *recurse(void *argument) {
    const Trial *trial = argument;
    TagalongPack *pack = open_pack(trial->path, &trial->options);
    TagalongWorld *lost = tagalong_world_new(pack, 0), *other = tagalong_world_new(pack, 0);
    uint64_t digest;
    EXPECT(tagalong_play(lost, "{\"send\": \"roll\"}"));
    EXPECT_ERROR("bad-component", tagalong_digest(lost, &digest));
    EXPECT_ERROR("bad-component", tagalong_play(lost, "{\"send\": \"roll\"}"));
    EXPECT(tagalong_reload(other, pack));
    EXPECT(tagalong_play(other, "{\"send\": \"roll\"}"));
    tagalong_world_free(lost);
    tagalong_world_free(other);
    tagalong_pack_free(pack);
    return NULL;
}

int main(int count, char **arguments) {
    EXPECT(count == 2);
    for (uint32_t no_jit = 0; no_jit <= 1; no_jit++) {
        Trial trial = {arguments[1], {.no_jit = no_jit}};
        on_small_thread(512, recurse, &trial);
        on_small_thread(128, recurse, &trial);
    }
}
