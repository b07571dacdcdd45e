// bench-frame PACK.wasm: a game loop's frame through the typed bindings of packs/first, and what it allocates.

#include "allocations.h"
#include "files.h"
#include "first.h"
#include "timing.h"

enum { COMPANIONS = 3 };

static FirstGame game;
static size_t frames;

static void require(bool worked) {
    if (worked) return;
    fprintf(stderr, "error: %s\n", game.error.message ? game.error.message : "the frame gave the wrong results");
    exit(1);
}

// Three writes, two events, a tick and four reads, one of which gives text.
static void frame(void) {
    int64_t morale[COMPANIONS];
    FirstText status;
    first_begin_batch(&game);
    for (FirstActor actor = 0; actor < COMPANIONS; actor++) first_set_morale(&game, actor, 60);
    first_send_combat_won(&game);
    first_send_betrayal(&game);
    first_advance(&game, 1);
    for (FirstActor actor = 0; actor < COMPANIONS; actor++) first_queue_get_morale(&game, actor, &morale[actor]);
    first_queue_query_status(&game, &status);
    require(first_end_batch(&game) && game.outcome_count >= 4 && morale[FIRST_ACTOR_MIRA] == 58);
    frames++;
}

int main(int count, char **arguments) {
    if (count != 2) return fputs("usage: bench-frame PACK.wasm\n", stderr), 2;
    size_t length;
    uint8_t *bytes = read_file(arguments[1], &length);
    TagalongPack *pack = tagalong_pack_new(bytes, length, NULL);
    require(first_open(&game, pack, 0));
    require(first_send_recruit(&game, FIRST_ACTOR_MIRA) && first_send_recruit(&game, FIRST_ACTOR_OSK));
    for (int turn = 0; turn < 3; turn++) frame();

    size_t before = allocations;
    frames = 0;
    double cost = microseconds(frame);
    size_t made = allocations - before;
    printf("%.2f us a frame, %zu allocations in %zu frames\n", cost, made, frames);
    first_close(&game);
    tagalong_pack_free(pack);
    free(bytes);
}
