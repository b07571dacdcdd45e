/* It is compiled as C and as C++. */

#include "linked.h"

#include <inttypes.h>
#include <stdio.h>

static LinkedGame game;

static void must(bool worked) {
    if (worked) return;
    fprintf(stderr, "%s\n", game.error.message);
    exit(1);
}

static TagalongPack *read_pack(const char *path) {
    static uint8_t bytes[1 << 20];
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    size_t length = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return tagalong_pack_new(bytes, length, NULL);
}

static bool begin(const char *path) {
    TagalongPack *pack = read_pack(path);
    linked_close(&game);
    bool opened = linked_open(&game, pack, 7);
    tagalong_pack_free(pack);
    return opened;
}

static void describe_greeting(LinkedActor who, LinkedRole role) {
    int64_t warmth;
    LinkedText name;
    must(linked_query_warmth_of(&game, role, LINKED_ROLE_TANK, &warmth) && linked_actor_name(&game, who, &name));
    printf("greeted %s, a %s %s, who gives a tank %" PRId64 "\n", name.bytes, role > LINKED_ROLE_HEALER ? "new" : "known",
           linked_name_of_role(role), warmth);
}

static void greet(LinkedActor who) {
    must(linked_send_greet(&game, who));
    for (size_t at = 0; at < game.outcome_count; at++) {
        const LinkedOutcome *outcome = &game.outcomes[at];
        switch (outcome->kind) {
        case LINKED_OUTCOME_GREETED: describe_greeting(outcome->as.greeted.who, outcome->as.greeted.role); break;
        case LINKED_OUTCOME_REMARK: printf("remark %s\n", linked_name_of_remark_line(outcome->as.remark.line)); break;
        case LINKED_OUTCOME_UNKNOWN: printf("unknown %s\n", outcome->as.unknown.name.bytes); break;
        default: puts("another");
        }
    }
}

int main(void) {
    if (!begin("lacking.wasm")) printf("lacking: %s: %s\n", game.error.code, game.error.message);

    LinkedActor nyx, odo;
    LinkedMemory memory = {4};
    LinkedMemory_list memories = {&memory, 1};
    LinkedRole shade;
    must(begin("modded.wasm") && linked_find_actor(&game, linked_text("nyx::nyx"), &nyx));
    greet(LINKED_ACTOR_MIRA);
    must(linked_set_memories(&game, nyx, memories));
    greet(nyx);
    must(linked_get_memories(&game, nyx, &memories) && memories.count == 2);
    printf("memories: %" PRId64 " %" PRId64 "\n", memories.items[0].age, memories.items[1].age);
    must(linked_get_role(&game, nyx, &shade));

    TagalongPack *grown = read_pack("grown.wasm");
    must(begin("linked.wasm") && linked_reload(&game, grown) && linked_find_actor(&game, linked_text("odo"), &odo));
    greet(odo);
    if (!linked_set_role(&game, odo, shade)) printf("a member that has gone: %s\n", game.error.code);
    linked_close(&game);
    tagalong_pack_free(grown);
}
