// add-ons LINKED.tagalong NYX.tagalong ZED.tagalong: linking, dropping, and calls with another pack's ids.

#include "expect.h"

enum { GAME, NYX, ZED, FILE_COUNT };

static const char GREET[] = "{\"send\": \"greet\", \"args\": {\"who\": \"nyx::nyx\"}}";

// As bindings would describe a game that had only this much.
#define DESCRIPTION(hash, event)                                                                                       \
    hash " {\"name\":\"linked\",\"version\":\"\",\"hash\":\"\",\"enums\":[{\"name\":\"tag\",\"members\":[]},"          \
         "{\"name\":\"role\",\"members\":[\"healer\"]}],\"records\":[],\"actors\":[],\"tags\":[],\"unlocks\":[],"      \
         "\"thresholds\":[],\"checkpoints\":[],\"state\":[{\"name\":\"role\",\"kind\":\"stat\",\"type\":\"role\"}],"   \
         "\"events\":[{\"name\":\"" event "\",\"fields\":[{\"name\":\"who\",\"type\":\"actor\"}]}],"                   \
         "\"outcomes\":[],\"queries\":[],\"scheduled\":[]}"

static TagalongBytes files[FILE_COUNT];

static TagalongPack *link_with(const TagalongBytes *add_ons, size_t count) {
    return tagalong_link(files[GAME].bytes, files[GAME].length, add_ons, count, NULL);
}

static TagalongWorld *world_with(const TagalongBytes *add_ons, size_t count) {
    TagalongPack *pack = link_with(add_ons, count);
    TagalongWorld *world = tagalong_world_new(pack, 7);
    EXPECT(pack && world);
    tagalong_pack_free(pack);
    return world;
}

static void the_order_of_add_ons_makes_no_difference(void) {
    TagalongPack *one = link_with(files + NYX, 2), *other = link_with((TagalongBytes[]){files[ZED], files[NYX]}, 2);
    EXPECT(one && other && strstr(tagalong_pack_manifest(one), "zed::corruption"));
    EXPECT(same(tagalong_pack_manifest(one), tagalong_pack_manifest(other)));
    tagalong_pack_free(one);
    tagalong_pack_free(other);
}

static void what_cannot_be_linked_is_refused(void) {
    EXPECT_ERROR("bad-bundle", link_with(&(TagalongBytes){files[NYX].bytes, files[NYX].length / 2}, 1));
    EXPECT_ERROR("add-on-conflict", link_with((TagalongBytes[]){files[NYX], files[NYX]}, 2));
    EXPECT_ERROR("bad-argument", link_with(NULL, 1));
    EXPECT_ERROR("bad-argument", link_with(&(TagalongBytes){NULL, 1}, 1));
    EXPECT_ERROR("bad-argument", tagalong_link(NULL, 1, NULL, 0, NULL));
}

static void a_missing_add_on_is_dropped_only_on_request(void) {
    TagalongWorld *with = world_with(files + NYX, 1), *without = world_with(NULL, 0);
    size_t length;
    EXPECT(tagalong_play(with, GREET));
    const uint8_t *save = tagalong_save(with, &length);
    EXPECT_ERROR("missing-add-on", tagalong_load(without, save, length));
    const char *dropped = tagalong_load_dropping_missing(without, save, length);
    EXPECT(dropped && strstr(dropped, "\"actor nyx::nyx\""));
    EXPECT(same(tagalong_load_dropping_missing(with, save, length), "[]"));
    EXPECT_ERROR("corrupt-save", tagalong_load_dropping_missing(without, save, length / 2));
    EXPECT_ERROR("bad-argument", tagalong_load_dropping_missing(NULL, save, length));
    tagalong_world_free(with);
    tagalong_world_free(without);
}

static const double *run_as(TagalongWorld *world, const char *description, const double *calls, size_t count) {
    return tagalong_run_as(world, (const uint8_t *)description, strlen(description), calls, count, &count);
}

static void calls_are_translated_by_name(void) {
    enum { GET = -4, ROLE = 0, KNOWN_ROLES = 1 };
    const char *fitting = DESCRIPTION("0000000000000001", "greet");
    TagalongWorld *world = world_with(files + NYX, 1);
    EXPECT(run_as(world, fitting, NULL, 0));
    // The roles of Mira and Nyx.
    const double *reply = run_as(world, fitting, (double[]){GET, ROLE, 0, GET, ROLE, 1}, 6);
    EXPECT(reply && reply[1] == 0 && same(tagalong_unknown_member((size_t)reply[3] - KNOWN_ROLES), "nyx::shade"));
    EXPECT(tagalong_unknown_member(SIZE_MAX) == NULL);

    EXPECT_ERROR("wrong-pack", run_as(world, DESCRIPTION("0000000000000002", "dance"), NULL, 0));
    EXPECT(strstr(tagalong_error_message(), "the event `dance`"));
    EXPECT_ERROR("malformed-buffer", run_as(world, fitting, (double[]){GET, ROLE}, 2));
    EXPECT_ERROR("bad-argument", run_as(world, "short", NULL, 0));
    EXPECT_ERROR("bad-argument", run_as(NULL, fitting, NULL, 0));
    tagalong_world_free(world);
}

int main(int count, char **arguments) {
    EXPECT(count == 1 + FILE_COUNT);
    for (int index = 0; index < FILE_COUNT; index++) {
        files[index].bytes = read_file(arguments[1 + index], &files[index].length);
    }
    the_order_of_add_ons_makes_no_difference();
    what_cannot_be_linked_is_refused();
    a_missing_add_on_is_dropped_only_on_request();
    calls_are_translated_by_name();
    for (int index = 0; index < FILE_COUNT; index++) free((void *)files[index].bytes);
}
