#include <tagalong.h>

#include "files.h"
#include "timing.h"

static TagalongWorld *world;
static double events[BATCH];

static void require(const void *result) {
    if (result) return;
    fprintf(stderr, "error: %s\n", tagalong_error_message());
    exit(1);
}

static void by_name(void) { require(tagalong_play(world, "{\"send\":\"combat-won\"}")); }

static void packed(size_t count) { require(tagalong_run(world, events, count, &(size_t){0})); }

static void one(void) { packed(1); }

static void batch(void) { packed(BATCH); }

int main(int count, char **arguments) {
    if (count != 3) return fputs("usage: bench FIRST.wasm COMBAT-WON-ID\n", stderr), 2;
    size_t length;
    uint8_t *bytes = read_file(arguments[1], &length);
    for (int index = 0; index < BATCH; index++) events[index] = atof(arguments[2]);
    for (uint32_t no_jit = 0; no_jit <= 1; no_jit++) {
        TagalongPack *pack = tagalong_pack_new(bytes, length, &(TagalongOptions){.no_jit = no_jit});
        require(pack);
        require(world = tagalong_world_new(pack, 0));
        require(tagalong_play(world, "{\"send\":\"recruit\",\"args\":{\"who\":\"mira\"}}"));
        printf("%s %g %g %g\n", no_jit ? "pulley" : "c", microseconds(by_name), microseconds(one),
               microseconds(batch) / BATCH);
        tagalong_world_free(world);
        tagalong_pack_free(pack);
    }
    free(bytes);
}
