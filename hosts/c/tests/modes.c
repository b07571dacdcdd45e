// modes MODES.wasm: no function's result depends on the thread's floating-point mode, and each gives the mode back.

#include "../tools/modes.h"
#include "expect.h"

static const char *const CALLS[] = {
    "{\"advance\": 1050}",
    "{\"get\": \"threat\"}",
    "{\"send\": \"churn\", \"args\": {\"turns\": 500}}",
    "{\"query\": \"work\", \"args\": {\"a\": 1e-310, \"b\": 0.3}}",
    "{\"set\": \"ratio\", \"value\": 0.3}",
};

// Everything that one game gave, end to end.
typedef struct {
    uint8_t bytes[1 << 14];
    size_t length;
} Record;

static void note(Record *record, const void *bytes, size_t length) {
    EXPECT(bytes && length <= sizeof record->bytes - record->length);
    memcpy(record->bytes + record->length, bytes, length);
    record->length += length;
}

static void note_text(Record *record, const char *text) { note(record, text, text ? strlen(text) : 0); }

#define IN_MODE(statement)                                                                                             \
    do {                                                                                                               \
        set_float_mode(mode);                                                                                          \
        statement;                                                                                                     \
        unset_float_mode(mode);                                                                                        \
    } while (0)

static Record play_a_game(const char *path, const char *mode) {
    Record record = {0};
    TagalongPack *pack;
    TagalongWorld *world;
    IN_MODE(pack = open_pack(path, NULL));
    IN_MODE(note_text(&record, tagalong_pack_manifest(pack)));
    IN_MODE(world = tagalong_world_new(pack, 7));
    for (size_t index = 0; index < sizeof CALLS / sizeof *CALLS; index++) {
        IN_MODE(note_text(&record, tagalong_play(world, CALLS[index])));
    }
    const char *too_large = "{\"query\": \"work\", \"args\": {\"a\": 1e308, \"b\": 10}}";
    IN_MODE(EXPECT_ERROR("overflow", tagalong_play(world, too_large)));

    const double churn[] = {0, 500}, *reply;
    size_t count;
    IN_MODE(reply = tagalong_run(world, churn, 2, &count));
    note(&record, reply, count * sizeof *reply);

    const uint8_t *save;
    IN_MODE(save = tagalong_save(world, &count));
    note(&record, save, count);
    IN_MODE(EXPECT(tagalong_load(world, record.bytes + record.length - count, count)));
    IN_MODE(EXPECT(tagalong_reload(world, pack)));

    uint64_t digest;
    IN_MODE(EXPECT(tagalong_digest(world, &digest)));
    note(&record, &digest, sizeof digest);
    IN_MODE(tagalong_world_free(world));
    IN_MODE(tagalong_pack_free(pack));
    return record;
}

int main(int count, char **arguments) {
    EXPECT(count == 2);
    Record expected = play_a_game(arguments[1], "default");
    for (size_t index = 0; index < FLOAT_MODE_COUNT; index++) {
        const char *mode = FLOAT_MODES[index].name;
        Record found = play_a_game(arguments[1], mode);
        if (found.length != expected.length || memcmp(found.bytes, expected.bytes, found.length) != 0) {
            fprintf(stderr, "the game went differently in the mode `%s`\n", mode);
            return 1;
        }
    }
}
