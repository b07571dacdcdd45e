#include <stdio.h>

#include "first_bindings.h"
#include "first_pack.h"

int main(void) {
    TagalongPack *pack = first_pack_new(NULL);
    if (!pack) return fprintf(stderr, "%s\n", tagalong_error_message()), 1;
    FirstGame game;
    FirstText status;
    if (!first_open(&game, pack, 7)) return fprintf(stderr, "%s\n", game.error.message), 1;
    first_send_recruit(&game, FIRST_ACTOR_MIRA);
    first_send_combat_won(&game);
    if (first_query_status(&game, &status)) puts(status.bytes); // Mira (75)
    first_close(&game);
    tagalong_pack_free(pack);
}
