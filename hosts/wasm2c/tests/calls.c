// Linked with the probe pack. It makes each kind of call that core.h offers.

#include <stdio.h>
#include <stdlib.h>

#include "../core.h"

#define EXPECT(condition) ((condition) ? (void)0 : (fprintf(stderr, "expected %s\n", #condition), exit(1)))

static World world;

static bool is_text(Slice slice, const char *text) {
    return slice.length == strlen(text) && memcmp(view(&world, slice), text, slice.length) == 0;
}

static bool worked(Result result) {
    release(&world, result);
    return !result.failed;
}

static int64_t total(void) {
    Slice name = put_text(&world, "total"), no_key = put(&world, NULL, 0, sizeof(Value), 8);
    Result result = CALL(&world, named, get, name.address, name.length, false, 0, 0, no_key.address, no_key.length);
    EXPECT(!result.failed);
    Field answer = *(Field *)view(&world, result.value);
    release(&world, result);
    EXPECT(answer.value.kind == INTEGER);
    return answer.value.integer;
}

int main(void) {
    // These are ids in the manifest.
    enum { TALLY = 1, GET = -4, TOTAL = 3 };
    wasm_rt_init();
    wasm2c_pack_instantiate(&world);

    Field amount = {put_text(&world, "amount"), {INTEGER, .integer = 5}};
    EXPECT(worked(send_event(&world, "tally", &amount, 1)) && total() == 5);

    static uint8_t save[1 << 16];
    Result saved = FETCH(&world, save);
    EXPECT(saved.value.length <= sizeof save);
    memcpy(save, view(&world, saved.value), saved.value.length);
    release(&world, saved);
    uint64_t digest = EXPORT(game, digest)(&world);

    Result reply = run_packed(&world, (double[]){TALLY, 2, GET, TOTAL}, 4);
    EXPECT(!reply.failed && reply.value.length == 3 && ((double *)view(&world, reply.value))[2] == 7);
    EXPECT(EXPORT(game, digest)(&world) != digest);

    Result dropped = load_dropping_missing(&world, put(&world, save, saved.value.length, 1, 1));
    EXPECT(worked(dropped) && dropped.value.length == 0 && EXPORT(game, digest)(&world) == digest);

    Result refused = set_language(&world, put_text(&world, "pl"));
    EXPECT(refused.failed && is_text(refused.value, "unknown-language"));
    release(&world, refused);

    wasm2c_pack_free(&world);
    wasm_rt_free();
}
