#include "awkward.h"

#include <inttypes.h>
#include <stdio.h>

static AwkwardGame game;

static void must(bool worked) {
    if (worked) return;
    fprintf(stderr, "%s\n", game.error.code ? game.error.message : "a result is not as expected");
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

static const char *name_of(AwkwardActor actor) {
    AwkwardText name;
    must(awkward_actor_name(&game, actor, &name));
    return name.bytes;
}

static void describe_parcel(AwkwardParcel what) {
    printf("delivered %s %" PRId64 " %g <%s> %s %s", what.flag ? "true" : "false", what.amount, what.weight,
           what.label.bytes, what.owner.present ? name_of(what.owner.value) : "nobody", awkward_name_of_role(what.kind));
    if (what.at.present) printf(" %g,%g", what.at.value.x, what.at.value.y);
    for (size_t at = 0; at < what.path.count; at++) printf(" %g,%g", what.path.items[at].x, what.path.items[at].y);
}

static void describe(const AwkwardOutcome *outcome) {
    switch (outcome->kind) {
    case AWKWARD_OUTCOME_DELIVERED: describe_parcel(outcome->as.delivered.what); break;
    case AWKWARD_OUTCOME_SUMMONED: printf("summoned %s", name_of(outcome->as.summoned.who)); break;
    case AWKWARD_OUTCOME_REFUSED: printf("refused %s", awkward_name_of_refused_reason(outcome->as.refused.reason)); break;
    case AWKWARD_OUTCOME_CHIMED: printf("chimed"); break;
    default: printf("another");
    }
}

static void show_result(const char *title, AwkwardResult result) {
    printf("%s: [%s", title, result.error.code ? result.error.code : "");
    for (size_t at = 0; at < result.outcome_count; at++) {
        if (at) printf("; ");
        describe(&result.outcomes[at]);
    }
    puts("]");
}

static void show(const char *title, bool worked) {
    must(worked == !game.error.code);
    show_result(title, (AwkwardResult){game.outcomes, worked ? game.outcome_count : 0, game.error});
}

static void send_events(void) {
    AwkwardSpot path[] = {{3.5, 4.5}, {5.5, 6.5}};
    AwkwardParcel bare = {.amount = -9007199254740991, .weight = 0.5, .kind = AWKWARD_ROLE_HEALER};
    AwkwardParcel full = bare;
    full.flag = true;
    full.label = awkward_text("\ufeffZoë’s 🐺");
    full.owner = (AwkwardActor_optional){true, AWKWARD_ACTOR_BO};
    full.at = (AwkwardSpot_optional){true, {1.5, -2.5}};
    full.path = (AwkwardSpot_list){path, 2};
    must(awkward_send_deliver(&game, full));
    /* An outcome may be the argument of the call that ends its life. */
    show("full", awkward_send_deliver(&game, game.outcomes[0].as.delivered.what));
    show("bare", awkward_send_deliver(&game, bare));
    show("preview", awkward_preview_summon(&game));
    show("summon", awkward_send_summon(&game));
    show("advance", awkward_advance(&game, 25));
}

static void change_actors(void) {
    const AwkwardActor ann = AWKWARD_ACTOR_ANN, bo = AWKWARD_ACTOR_BO;
    const AwkwardInt_optional none = {0};
    AwkwardActor cy;
    AwkwardActor_list members;
    int64_t trust, ann_hp, bo_hp;
    show("set", awkward_set_trust(&game, bo, ann, 9));
    show("spawn", awkward_spawn(&game, awkward_text("cy"), &bo));
    must(awkward_find_actor(&game, awkward_text("cy"), &cy) && awkward_get_trust(&game, cy, ann, &trust));
    printf("trust: %" PRId64 "\n", trust);
    show("tag", awkward_tag(&game, cy, AWKWARD_TAG_PARTY));
    show("untag", awkward_untag(&game, ann, AWKWARD_TAG_PARTY));
    must(awkward_query_members(&game, &members));
    for (size_t at = 0; at < members.count; at++) printf("member: %s\n", name_of(members.items[at]));
    show("despawn", awkward_despawn(&game, cy));
    show("gone", awkward_send_heal(&game, ann, cy, none));

    awkward_begin_batch(&game);
    awkward_send_heal(&game, ann, bo, (AwkwardInt_optional){true, 90});
    awkward_send_heal(&game, ann, cy, none);
    must(awkward_get_hp(&game, bo, &bo_hp) && bo_hp == 10);
    awkward_send_heal(&game, ann, bo, none);
    awkward_preview_heal(&game, ann, ann, none);
    awkward_advance(&game, 5);
    must(awkward_end_batch(&game));
    for (size_t at = 0; at < game.result_count; at++) show_result("batch", game.results[at]);
    must(awkward_get_hp(&game, ann, &ann_hp) && awkward_get_hp(&game, bo, &bo_hp));
    printf("hp: %" PRId64 " %" PRId64 "\n", ann_hp, bo_hp);

    awkward_begin_batch(&game);
    must(awkward_end_batch(&game) && game.result_count == 0);
}

static void ask_questions(void) {
    AwkwardText greeting;
    AwkwardText_optional given[] = {{true, {"a", 1}}, {true, {"", 0}}, {0}, {true, {"seven bytes", 7}}};
    AwkwardText_optional_list_optional words = {true, {given, 4}};
    AwkwardNumber_optional same, numbers[] = {{true, 2.5}, {false, 0}, {true, NAN}};
    int64_t digits;
    must(awkward_query_greeting(&game, awkward_text("twelve bytes"), &greeting));
    printf("greeting: %s\n", greeting.bytes);
    must(awkward_query_words(&game, words, &words) && words.present);
    for (size_t at = 0; at < words.value.count; at++) {
        AwkwardText_optional word = words.value.items[at];
        printf("%s%s", at ? "|" : "words: ", word.present ? word.value.bytes : "-");
    }
    puts("");
    for (size_t at = 0; at < 3; at++) {
        if (!awkward_query_same(&game, numbers[at], &same)) printf("same: %s\n", game.error.code);
        else if (same.present) printf("same: %g\n", same.value);
        else puts("same: none");
    }
    must(awkward_query_digits(&game, 1, 2, 3, &digits));
    printf("clash: %" PRId64 "\n", digits);
}

/* Enough reads and outcomes that every array grows. */
static void play_a_frame(void) {
    enum { READS = 100 };
    const AwkwardActor ann = AWKWARD_ACTOR_ANN, bo = AWKWARD_ACTOR_BO;
    int64_t absent = -1, hp[READS];
    AwkwardText greeting;
    awkward_begin_batch(&game);
    awkward_queue_get_hp(&game, 999, &absent);
    awkward_queue_query_greeting(&game, awkward_text("Bo"), &greeting);
    for (int turn = 0; turn < READS; turn++) {
        awkward_set_hp(&game, bo, turn);
        awkward_send_deliver(&game, (AwkwardParcel){.amount = turn, .label = awkward_text("label")});
        awkward_queue_get_hp(&game, bo, &hp[turn]);
    }
    must(awkward_end_batch(&game) && game.result_count == 2 + 3 * READS && game.outcome_count == READS);
    must(absent == -1 && strcmp(game.results[0].error.code, "unknown-actor") == 0);
    for (int turn = 0; turn < READS; turn++) {
        AwkwardResult sent = game.results[3 + 3 * turn];
        must(hp[turn] == turn && sent.outcome_count == 1 && sent.outcomes == &game.outcomes[turn]);
        must(sent.outcomes->as.delivered.what.amount == turn);
    }
    /* Outside a batch it is made at once, and leaves the batch's answers alone. */
    must(awkward_queue_get_hp(&game, bo, &absent) && absent == READS - 1 && strcmp(name_of(ann), "ann") == 0);
    must(strcmp(greeting.bytes, "Hello, Bo") == 0);
}

int main(void) {
    TagalongPack *pack = read_pack("awkward.wasm"), *changed = read_pack("changed.wasm");
    uint64_t digest;
    printf("pack: %s\n", AWKWARD_PACK_NAME);
    printf("changed pack: %s\n", awkward_open(&game, changed, 7) ? "opened" : game.error.code);
    must(awkward_open(&game, pack, 7));
    send_events();
    change_actors();
    ask_questions();
    must(tagalong_digest(game.world, &digest));
    printf("digest: %016" PRIx64 "\n", digest);
    play_a_frame();
    must(awkward_reload(&game, pack));
    show("reloaded", awkward_reload(&game, changed));
    awkward_close(&game);
    tagalong_pack_free(pack);
    tagalong_pack_free(changed);
}
