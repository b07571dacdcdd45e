// All memory comes from the game's allocator, running out of it at any point is an error, and a warm call takes none.
// It is linked with --wrap, which sends the export's and the bindings' own calls of the C library's allocator here.

#include "../../c/tests/expect.h"
#include "first_bindings.h"
#include "first_pack.h"

void *__real_realloc(void *block, size_t size);

static void *went_around_the_allocator(void) {
    fputs("something was allocated from the C library\n", stderr);
    exit(1);
}

void *__wrap_malloc(size_t size) { return (void)size, went_around_the_allocator(); }
void *__wrap_calloc(size_t count, size_t size) { return (void)count, (void)size, went_around_the_allocator(); }
void *__wrap_realloc(void *block, size_t size) { return (void)block, (void)size, went_around_the_allocator(); }

typedef struct {
    size_t requests, live_blocks;
    // Every request after this many is refused.
    size_t allowance;
} Heap;

static Heap heap;

static void *reallocate(void *context, void *block, size_t size) {
    EXPECT(context == &heap && size > 0);
    if (++heap.requests > heap.allowance) return NULL;
    if (!block) heap.live_blocks++;
    return __real_realloc(block, size);
}

static void release(void *context, void *block) {
    EXPECT(context == &heap && block);
    heap.live_blocks--;
    free(block);
}

static bool use_the_world(TagalongWorld *world, const TagalongPack *pack) {
    static const uint8_t large[1 << 20];
    size_t length;
    const uint8_t *save;
    if (!tagalong_play(world, "{\"send\": \"recruit\", \"args\": {\"who\": \"kael\"}}")) return false;
    if (!tagalong_play(world, "{\"save\": true}") || !(save = tagalong_save(world, &length))) return false;
    if (!tagalong_load_dropping_missing(world, save, length) || !tagalong_reload(world, pack)) return false;
    // This makes the module's memory grow.
    return !tagalong_load(world, large, sizeof large) && same(tagalong_error_code(), "corrupt-save");
}

// Gives the code of the first failure, or NULL.
static const char *play_a_game(void) {
    TagalongPack *pack = first_pack_new(NULL);
    if (!pack) return tagalong_error_code();
    FirstGame game;
    FirstText status;
    const char *code = NULL;
    if (!first_open(&game, pack, 7) || !first_send_recruit(&game, FIRST_ACTOR_MIRA) ||
        !first_query_status(&game, &status)) {
        code = game.error.code;
    } else if (!use_the_world(game.world, pack)) {
        code = tagalong_error_code();
    }
    first_close(&game);
    tagalong_pack_free(pack);
    return code;
}

static void each_allocation_may_fail(void) {
    for (size_t allowance = 0;; allowance++) {
        heap = (Heap){.allowance = allowance};
        const char *code = play_a_game();
        EXPECT(heap.live_blocks == 0);
        if (heap.requests <= allowance) {
            EXPECT(code == NULL && allowance > 10);
            return;
        }
        EXPECT(same(code, "out-of-memory"));
    }
}

static void play_a_frame(FirstGame *game) {
    first_begin_batch(game);
    for (int turn = 0; turn < 100; turn++) first_send_combat_won(game);
    EXPECT(first_end_batch(game) && game->result_count == 100);
    EXPECT(first_send_combat_won(game));
    EXPECT(tagalong_play(game->world, "{\"query\": \"status\"}"));
}

static void warm_calls_allocate_nothing(void) {
    heap = (Heap){.allowance = SIZE_MAX};
    TagalongPack *pack = first_pack_new(NULL);
    FirstGame game;
    EXPECT(first_open(&game, pack, 7) && first_send_recruit(&game, FIRST_ACTOR_MIRA));
    for (int frame = 0; frame < 10; frame++) play_a_frame(&game);
    size_t warm = heap.requests;
    for (int frame = 0; frame < 1000; frame++) play_a_frame(&game);
    EXPECT(heap.requests == warm);
    first_close(&game);
    tagalong_pack_free(pack);
}

int main(void) {
    EXPECT(tagalong_set_allocator(&(TagalongAllocator){reallocate, release, &heap}));
    each_allocation_may_fail();
    warm_calls_allocate_nothing();
}
