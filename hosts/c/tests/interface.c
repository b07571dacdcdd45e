// interface PROBE.wasm FIRST.wasm TRANSLATED.wasm: every function of libtagalong, with and without a JIT.

#include <math.h>

#include "expect.h"

// Ids in the probe pack's manifest.
enum { TALLY = 1, SPIN = 3, TOTAL = 3 };
enum { GET = -4, FAILED = -1 };

static const char ROLL[] = "{\"send\": \"roll\"}", GET_TOTAL[] = "{\"get\": \"total\"}";

static uint64_t digest_of(TagalongWorld *world) {
    uint64_t digest;
    EXPECT(tagalong_digest(world, &digest));
    return digest;
}

static void mistakes_leave_the_world_as_it_was(const TagalongPack *pack) {
    static const char *const mistakes[][2] = {
        {"unknown-event", "{\"send\": \"dance\"}"},
        {"unknown-query", "{\"query\": \"dance\"}"},
        {"unknown-actor", "{\"tag\": \"party\", \"actor\": \"nobody\"}"},
        {"unknown-argument", "{\"send\": \"tally\", \"args\": {\"amont\": 1}}"},
        {"missing-argument", "{\"send\": \"tally\"}"},
        {"bad-argument", "{\"send\": \"tally\", \"args\": {\"amount\": \"1\"}}"},
        {"bad-script-line", ""},
        {"unknown-event", "{\"send\": \"a\\u0000b\"}"},
        {"bad-script-line", "{\"send\": \"\xff\"}"},
    };
    TagalongWorld *world = tagalong_world_new(pack, 0);
    uint64_t before = digest_of(world);
    for (size_t index = 0; index < sizeof mistakes / sizeof *mistakes; index++) {
        EXPECT_ERROR(mistakes[index][0], tagalong_play(world, mistakes[index][1]));
    }
    EXPECT_ERROR("unknown-language", tagalong_set_language(world, "pl"));
    EXPECT_ERROR("corrupt-save", tagalong_load(world, NULL, 0));
    EXPECT_ERROR("malformed-buffer", tagalong_run(world, (double[]){TALLY, 1, TALLY}, 3, &(size_t){0}));
    EXPECT(digest_of(world) == before);
    EXPECT(same(tagalong_play(world, "{\"advance\": 10}"), "{\"outcomes\":[{\"name\":\"chimed\",\"args\":{}}]}"));
    tagalong_world_free(world);
}

// Another error goes first, so that one left over from the last call cannot pass.
#define EXPECT_BAD_ARGUMENT(call) (tagalong_play(world, ""), EXPECT_ERROR("bad-argument", call))

static void null_is_an_error_everywhere(const TagalongPack *pack) {
    TagalongWorld *world = tagalong_world_new(pack, 0);
    uint64_t before = digest_of(world);
    double call[] = {TALLY, 1};
    size_t length;
    EXPECT_BAD_ARGUMENT(tagalong_pack_new(NULL, 8, NULL));
    EXPECT_BAD_ARGUMENT(tagalong_pack_manifest(NULL));
    EXPECT_BAD_ARGUMENT(tagalong_world_new(NULL, 0));
    EXPECT_BAD_ARGUMENT(tagalong_play(NULL, ROLL));
    EXPECT_BAD_ARGUMENT(tagalong_play(world, NULL));
    EXPECT_BAD_ARGUMENT(tagalong_run(NULL, call, 2, &length));
    EXPECT_BAD_ARGUMENT(tagalong_run(world, NULL, 2, &length));
    EXPECT_BAD_ARGUMENT(tagalong_run(world, call, 2, NULL));
    EXPECT_BAD_ARGUMENT(tagalong_save(NULL, &length));
    EXPECT_BAD_ARGUMENT(tagalong_save(world, NULL));
    EXPECT_BAD_ARGUMENT(tagalong_load(NULL, (const uint8_t *)"x", 1));
    EXPECT_BAD_ARGUMENT(tagalong_load(world, NULL, 1));
    EXPECT_BAD_ARGUMENT(tagalong_digest(NULL, &(uint64_t){0}));
    EXPECT_BAD_ARGUMENT(tagalong_digest(world, NULL));
    EXPECT_BAD_ARGUMENT(tagalong_reload(NULL, pack));
    EXPECT_BAD_ARGUMENT(tagalong_reload(world, NULL));
    EXPECT_BAD_ARGUMENT(tagalong_set_language(NULL, "pl"));
    EXPECT_BAD_ARGUMENT(tagalong_set_language(world, NULL));
    tagalong_pack_free(NULL);
    tagalong_world_free(NULL);
    EXPECT(digest_of(world) == before);
    tagalong_world_free(world);
}

static void packed_calls_each_have_a_result(const TagalongPack *pack) {
    TagalongWorld *world = tagalong_world_new(pack, 0);
    size_t count;
    const double *reply = tagalong_run(world, (double[]){TALLY, 5, TALLY, -7, GET, TOTAL, TALLY, NAN}, 8, &count);
    EXPECT(reply && count > 5 && memcmp(reply, (double[]){0, 0, 1, -2, FAILED}, 5 * sizeof *reply) == 0);
    EXPECT(tagalong_run(world, NULL, 0, &count) && count == 0);
    tagalong_world_free(world);
}

static void a_save_carries_the_rolls(const TagalongPack *pack) {
    TagalongWorld *world = tagalong_world_new(pack, UINT64_MAX), *later = tagalong_world_new(pack, 0);
    EXPECT(!same(tagalong_play(world, ROLL), tagalong_play(later, ROLL)));
    size_t length;
    const uint8_t *save = tagalong_save(world, &length);
    const char *next_roll = tagalong_play(world, ROLL);
    EXPECT_ERROR("corrupt-save", tagalong_load(later, save, length - 1));
    EXPECT(tagalong_load(later, save, length));
    EXPECT(same(tagalong_play(later, ROLL), next_roll));
    EXPECT(digest_of(later) == digest_of(world));
    tagalong_world_free(world);
    tagalong_world_free(later);
}

static void reload_keeps_the_state_or_the_old_rules(const TagalongPack *pack, const TagalongPack *unrelated) {
    TagalongWorld *world = tagalong_world_new(pack, 0);
    EXPECT(tagalong_play(world, "{\"set\": \"total\", \"value\": 4}"));
    EXPECT_ERROR("wrong-pack", tagalong_reload(world, unrelated));
    EXPECT(tagalong_reload(world, pack));
    EXPECT(same(tagalong_play(world, GET_TOTAL), "{\"value\":4}"));
    tagalong_world_free(world);
}

static void the_language_is_no_part_of_the_state_and_outlasts_it(const char *path, uint32_t no_jit) {
    static const char PURSE[] = "{\"query\": \"purse\", \"args\": {\"coins\": 5}}";
    TagalongPack *pack = open_pack(path, &(TagalongOptions){.no_jit = no_jit});
    TagalongWorld *world = tagalong_world_new(pack, 0);
    uint64_t before = digest_of(world);
    size_t length;
    const uint8_t *save = tagalong_save(world, &length);
    EXPECT(tagalong_set_language(world, "pl-PL"));
    EXPECT_ERROR("unknown-language", tagalong_set_language(world, "fr"));
    EXPECT(!tagalong_set_language(world, "\xff"));
    EXPECT(digest_of(world) == before);
    EXPECT(tagalong_load(world, save, length));
    EXPECT(tagalong_reload(world, pack));
    EXPECT(same(tagalong_play(world, PURSE), "{\"value\":\"Masz 5 monet.\"}"));
    EXPECT(tagalong_set_language(world, ""));
    EXPECT(same(tagalong_play(world, PURSE), "{\"value\":\"You have 5 coins.\"}"));
    tagalong_world_free(world);
    tagalong_pack_free(pack);
}

static void a_limit_loses_only_its_world(const char *path, uint32_t no_jit) {
    TagalongOptions options = {.memory_bytes = 16 << 20, .time_milliseconds = 1000, .no_jit = no_jit};
    TagalongPack *pack = open_pack(path, &options);
    TagalongWorld *slow = tagalong_world_new(pack, 0), *large = tagalong_world_new(pack, 0);
    TagalongWorld *bystander = tagalong_world_new(pack, 0);
    tagalong_pack_free(pack);

    enum { NUMBERS = 100000, SAVE_BYTES = 32 << 20 };
    static double spins[NUMBERS];
    for (int index = 0; index < NUMBERS; index++) spins[index] = index % 2 ? 1e5 : SPIN;
    EXPECT_ERROR("bad-component", tagalong_run(slow, spins, NUMBERS, &(size_t){0}));
    EXPECT(strstr(tagalong_error_message(), "time limit"));
    EXPECT_ERROR("bad-component", tagalong_play(slow, GET_TOTAL));

    static uint8_t save[SAVE_BYTES];
    EXPECT_ERROR("bad-component", tagalong_load(large, save, SAVE_BYTES));
    EXPECT(same(tagalong_play(bystander, GET_TOTAL), "{\"value\":0}"));
    tagalong_world_free(slow);
    tagalong_world_free(large);
    tagalong_world_free(bystander);
}

int main(int count, char **arguments) {
    EXPECT(count == 4);
    EXPECT(same(tagalong_error_code(), ""));
    EXPECT_ERROR("bad-component", tagalong_pack_new((const uint8_t *)"pack first", 10, NULL));
    TagalongPack *first = open_pack(arguments[2], NULL);
    for (uint32_t no_jit = 0; no_jit <= 1; no_jit++) {
        TagalongPack *probe = open_pack(arguments[1], &(TagalongOptions){.no_jit = no_jit});
        EXPECT(strstr(tagalong_pack_manifest(probe), "\"name\":\"probe\""));
        mistakes_leave_the_world_as_it_was(probe);
        null_is_an_error_everywhere(probe);
        packed_calls_each_have_a_result(probe);
        a_save_carries_the_rolls(probe);
        reload_keeps_the_state_or_the_old_rules(probe, first);
        the_language_is_no_part_of_the_state_and_outlasts_it(arguments[3], no_jit);
        a_limit_loses_only_its_world(arguments[1], no_jit);
        tagalong_pack_free(probe);
    }
    tagalong_pack_free(first);
}
