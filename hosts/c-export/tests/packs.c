// Four exports in one program: what they do as libtagalong does, and what they refuse. `only` is the probe, and
// `edited` is that with another greeting. It runs in a locale whose decimal point is a comma.

#include <locale.h>

#include "../../c/tests/expect.h"
#include "edited_pack.h"
#include "first_bindings.h"
#include "first_pack.h"
#include "only_pack.h"
#include "translated_pack.h"

// The id of `tally` in the probe's manifest.
enum { TALLY = 1 };

static const char GET_TOTAL[] = "{\"get\": \"total\"}";

static void reload_moves_between_packs(const TagalongPack *probe, const TagalongPack *first) {
    static const char GREETING[] = "{\"query\": \"greeting\", \"args\": {\"whom\": \"Ann\"}}";
    TagalongWorld *world = tagalong_world_new(probe, 0);
    size_t length;
    const uint8_t *earlier = tagalong_save(world, &length);
    EXPECT(tagalong_play(world, "{\"set\": \"total\", \"value\": 4}"));
    EXPECT_ERROR("wrong-pack", tagalong_reload(world, first));
    EXPECT(same(tagalong_play(world, GREETING), "{\"value\":\"Hello, Ann\"}"));

    TagalongPack *edited = edited_pack_new(NULL);
    EXPECT(tagalong_reload(world, edited));
    tagalong_pack_free(edited);
    EXPECT(same(tagalong_play(world, GREETING), "{\"value\":\"Welcome, Ann\"}"));
    EXPECT(same(tagalong_play(world, GET_TOTAL), "{\"value\":4}"));
    EXPECT(same(tagalong_load_dropping_missing(world, earlier, length), "[]"));
    EXPECT(same(tagalong_play(world, GET_TOTAL), "{\"value\":0}"));
    EXPECT_ERROR("corrupt-save", tagalong_load_dropping_missing(world, earlier, length - 1));
    tagalong_world_free(world);
}

static void the_language_outlasts_a_reload(void) {
    static const char PURSE[] = "{\"query\": \"purse\", \"args\": {\"coins\": 5}}";
    TagalongPack *pack = translated_pack_new(NULL);
    TagalongWorld *world = tagalong_world_new(pack, 0);
    EXPECT(tagalong_set_language(world, "pl-PL"));
    EXPECT_ERROR("unknown-language", tagalong_set_language(world, "fr"));
    EXPECT_ERROR("unknown-language", tagalong_set_language(world, "\xff"));
    EXPECT(tagalong_reload(world, pack));
    EXPECT(same(tagalong_play(world, PURSE), "{\"value\":\"Masz 5 monet.\"}"));
    EXPECT(tagalong_set_language(world, "") && tagalong_reload(world, pack));
    EXPECT(same(tagalong_play(world, PURSE), "{\"value\":\"You have 5 coins.\"}"));
    tagalong_world_free(world);
    tagalong_pack_free(pack);
}

static void bindings_fit_only_their_pack(const TagalongPack *probe, const TagalongPack *first) {
    FirstGame game;
    EXPECT(!first_open(&game, probe, 0) && same(game.error.code, "wrong-pack"));
    EXPECT(first_open(&game, first, 0) && first_reload(&game, first) && first_send_recruit(&game, FIRST_ACTOR_MIRA));
    first_close(&game);
}

static void a_reply_outlasts_other_calls(const TagalongPack *probe) {
    static const uint8_t large[1 << 20];
    enum { GET = -4, TOTAL = 3 };
    TagalongWorld *world = tagalong_world_new(probe, 0);
    size_t count;
    const double *reply = tagalong_run(world, (double[]){TALLY, 5, TALLY, -7, TALLY, 1, GET, TOTAL}, 8, &count);
    // This makes the module's memory grow, and so move.
    EXPECT_ERROR("corrupt-save", tagalong_load(world, large, sizeof large));
    EXPECT(reply && count == 5 && memcmp(reply, (double[]){0, 0, 0, 1, -1}, 5 * sizeof *reply) == 0);
    EXPECT(tagalong_run(world, NULL, 0, &count) && count == 0);
    EXPECT_ERROR("malformed-buffer", tagalong_run(world, (double[]){TALLY}, 1, &count));
    tagalong_world_free(world);
}

static void numbers_ignore_the_locale(const TagalongPack *probe) {
    EXPECT(same(localeconv()->decimal_point, ","));
    TagalongWorld *world = tagalong_world_new(probe, 0);
    EXPECT(tagalong_play(world, "{\"set\": \"ratio\", \"value\": 12.375}"));
    EXPECT(same(tagalong_play(world, "{\"get\": \"ratio\"}"), "{\"value\":12.375}"));
    tagalong_world_free(world);
}

static void a_long_message_is_cut_between_characters(const TagalongPack *probe) {
    static char line[10000];
    TagalongWorld *world = tagalong_world_new(probe, 0);
    for (int shift = 0; shift < 3; shift++) {
        sprintf(line, "{\"%.*s", shift, "xx");
        for (int index = 0; index < 3000; index++) strcat(line, "\xe2\x82\xac");
        EXPECT_ERROR("bad-script-line", tagalong_play(world, strcat(line, "\": 1}")));
        size_t length = strlen(tagalong_error_message());
        EXPECT(length > 4000 && length < 4096 && same(tagalong_error_message() + length - 3, "\xe2\x82\xac"));
    }
    tagalong_world_free(world);
}

static void the_memory_limit_loses_only_its_world(void) {
    static const uint8_t large[4 << 20];
    EXPECT_ERROR("bad-component", only_pack_new(&(TagalongOptions){.memory_bytes = 1}));
    TagalongPack *pack = only_pack_new(&(TagalongOptions){.memory_bytes = 2 << 20});
    TagalongWorld *world = tagalong_world_new(pack, 0), *bystander = tagalong_world_new(pack, 0);
    EXPECT_ERROR("bad-component", tagalong_load(world, large, sizeof large));
    EXPECT(strstr(tagalong_error_message(), "memory limit"));
    EXPECT_ERROR("bad-component", tagalong_play(world, GET_TOTAL));
    EXPECT_ERROR("bad-component", tagalong_reload(world, pack));
    EXPECT(same(tagalong_play(bystander, GET_TOTAL), "{\"value\":0}"));
    tagalong_world_free(world);
    tagalong_world_free(bystander);
    tagalong_pack_free(pack);
}

// Another error goes first, so that one left over from the last call cannot pass.
#define EXPECT_FRESH(code, call) (tagalong_play(world, ""), EXPECT_ERROR(code, call))

static void what_cannot_work_is_an_error(const TagalongPack *probe) {
    TagalongWorld *world = tagalong_world_new(probe, 0);
    const double call[] = {TALLY, 1};
    const uint8_t byte = 0;
    size_t length;
    EXPECT_FRESH("unsupported", tagalong_pack_new(&byte, 1, NULL));
    EXPECT_FRESH("unsupported", tagalong_link(&byte, 1, NULL, 0, NULL));
    EXPECT_FRESH("unsupported", tagalong_set_cache("cache"));
    EXPECT_FRESH("unsupported", only_pack_new(&(TagalongOptions){.time_milliseconds = 1}));
    EXPECT_FRESH("bad-argument", tagalong_unknown_member(0));
    EXPECT_FRESH("bad-argument", tagalong_set_allocator(&(TagalongAllocator){0}));
    EXPECT_FRESH("bad-argument", tagalong_pack_manifest(NULL));
    EXPECT_FRESH("bad-argument", tagalong_world_new(NULL, 0));
    EXPECT_FRESH("bad-argument", tagalong_play(NULL, GET_TOTAL));
    EXPECT_FRESH("bad-argument", tagalong_play(world, NULL));
    EXPECT_FRESH("bad-argument", tagalong_run(NULL, call, 2, &length));
    EXPECT_FRESH("bad-argument", tagalong_run(world, NULL, 2, &length));
    EXPECT_FRESH("bad-argument", tagalong_run(world, call, 2, NULL));
    EXPECT_FRESH("bad-argument", tagalong_run_as(NULL, &byte, 1, call, 2, &length));
    EXPECT_FRESH("bad-argument", tagalong_run_as(world, &byte, 1, call, 2, &length));
    EXPECT_FRESH("bad-argument", tagalong_run_as(world, NULL, 100, call, 2, &length));
    EXPECT_FRESH("bad-argument", tagalong_save(NULL, &length));
    EXPECT_FRESH("bad-argument", tagalong_save(world, NULL));
    EXPECT_FRESH("bad-argument", tagalong_load(NULL, &byte, 1));
    EXPECT_FRESH("bad-argument", tagalong_load(world, NULL, 1));
    EXPECT_FRESH("corrupt-save", tagalong_load(world, NULL, 0));
    EXPECT_FRESH("bad-argument", tagalong_load_dropping_missing(NULL, &byte, 1));
    EXPECT_FRESH("bad-argument", tagalong_digest(NULL, &(uint64_t){0}));
    EXPECT_FRESH("bad-argument", tagalong_digest(world, NULL));
    EXPECT_FRESH("bad-argument", tagalong_reload(NULL, probe));
    EXPECT_FRESH("bad-argument", tagalong_reload(world, NULL));
    EXPECT_FRESH("bad-argument", tagalong_set_language(NULL, "pl"));
    EXPECT_FRESH("bad-argument", tagalong_set_language(world, NULL));
    EXPECT(same(tagalong_play(world, GET_TOTAL), "{\"value\":0}"));
    tagalong_pack_free(NULL);
    tagalong_world_free(NULL);
    tagalong_world_free(world);
}

int main(int count, char **arguments) {
    EXPECT(count == 2 && same(tagalong_version(), arguments[1]));
    EXPECT(setlocale(LC_NUMERIC, ""));
    TagalongPack *probe = only_pack_new(NULL), *first = first_pack_new(NULL);
    EXPECT(strstr(tagalong_pack_manifest(probe), "\"name\":\"probe\""));
    EXPECT(strstr(tagalong_pack_manifest(first), FIRST_PACK_HASH));
    reload_moves_between_packs(probe, first);
    the_language_outlasts_a_reload();
    bindings_fit_only_their_pack(probe, first);
    a_reply_outlasts_other_calls(probe);
    numbers_ignore_the_locale(probe);
    a_long_message_is_cut_between_characters(probe);
    the_memory_limit_loses_only_its_world();
    what_cannot_work_is_an_error(probe);
    tagalong_pack_free(probe);
    tagalong_pack_free(first);
}
