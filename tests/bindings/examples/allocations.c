/* allocations PACK.wasm: once it is warm, a frame allocates nothing in the bindings or the library. */

#include "allocations.h"
#include "awkward.h"
#include "files.h"

static void must(bool holds, const char *complaint) {
    if (holds) return;
    fprintf(stderr, "error: %s\n", complaint);
    exit(1);
}

static void frame(AwkwardGame *game) {
    const AwkwardActor bo = AWKWARD_ACTOR_BO;
    AwkwardSpot path[] = {{3.5, 4.5}, {5.5, 6.5}};
    AwkwardText greeting;
    AwkwardActor_list members;
    int64_t hp;
    awkward_begin_batch(game);
    awkward_set_hp(game, bo, 20);
    awkward_tag(game, bo, AWKWARD_TAG_PARTY);
    awkward_send_deliver(game, (AwkwardParcel){.label = awkward_text("a label"), .path = {path, 2}});
    awkward_advance(game, 100);
    awkward_queue_get_hp(game, bo, &hp);
    awkward_queue_query_greeting(game, awkward_text("Bo"), &greeting);
    awkward_queue_query_members(game, &members);
    must(awkward_end_batch(game) && game->outcome_count == 11, "the frame failed");
    must(hp == 20 && strcmp(greeting.bytes, "Hello, Bo") == 0 && members.count == 2, "an answer is wrong");
    must(awkward_query_greeting(game, awkward_text("Ann"), &greeting), "a single call failed");
}

int main(int count, char **arguments) {
    must(count == 2, "usage: allocations PACK.wasm");
    size_t length;
    uint8_t *bytes = read_file(arguments[1], &length);
    for (uint32_t no_jit = 0; no_jit <= 1; no_jit++) {
        size_t before = allocations;
        TagalongPack *pack = tagalong_pack_new(bytes, length, &(TagalongOptions){.no_jit = no_jit});
        must(allocations > before, "the library's allocations are not counted");
        AwkwardGame game;
        must(awkward_open(&game, pack, 7), "the pack does not open");
        for (int turn = 0; turn < 3; turn++) frame(&game);
        before = allocations;
        for (int turn = 0; turn < 100; turn++) frame(&game);
        must(allocations == before, no_jit ? "a warm frame allocated, with no JIT" : "a warm frame allocated");
        awkward_close(&game);
        tagalong_pack_free(pack);
    }
    free(bytes);
}
