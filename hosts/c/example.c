#include <stdio.h>
#include <tagalong.h>

int main(void) {
    static uint8_t bytes[1 << 20];
    FILE *file = fopen("first.wasm", "rb");
    TagalongPack *pack = tagalong_pack_new(bytes, file ? fread(bytes, 1, sizeof bytes, file) : 0, NULL);
    if (!pack) return fprintf(stderr, "first.wasm: %s\n", tagalong_error_message()), 1;
    TagalongWorld *world = tagalong_world_new(pack, 7);
    tagalong_play(world, "{\"send\": \"recruit\", \"args\": {\"who\": \"mira\"}}");
    tagalong_play(world, "{\"send\": \"combat-won\"}");
    puts(tagalong_play(world, "{\"query\": \"status\"}")); // {"value":"Mira (75)"}
    if (!tagalong_play(world, "{\"send\": \"dance\"}")) puts(tagalong_error_code()); // unknown-event
    tagalong_world_free(world);
    tagalong_pack_free(pack);
    fclose(file);
}
