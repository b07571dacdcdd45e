#include <stdio.h>

#include "core.h"

int main(void) {
    World world;
    wasm_rt_init();
    wasm2c_pack_instantiate(&world);
    release(&world, CALL(&world, game, start, 7));
    Field who = {put_text(&world, "who"), {TEXT, .text = put_text(&world, "mira")}};
    release(&world, send_event(&world, "recruit", &who, 1));
    Result won = send_event(&world, "combat-won", NULL, 0);
    Outcome *first = view(&world, won.value);
    printf("%.*s\n", (int)first->name.length, (char *)view(&world, first->name)); // approval
    release(&world, won);
    wasm2c_pack_free(&world);
    wasm_rt_free();
}
