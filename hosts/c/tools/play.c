#include <tagalong.h>

#include "lines.h"
#include "modes.h"

static void play(Line line, void *world) {
    if (strlen(line.text) < line.length) {
        print_bad_line(line, "this line is not JSON: it holds a zero byte");
        return;
    }
    const char *answer = tagalong_play(world, line.text);
    const char *code = tagalong_error_code(), *message = tagalong_error_message();
    if (answer) puts(answer);
    else if (strcmp(code, "bad-script-line") == 0) print_bad_line(line, message);
    else print_error(code, strlen(code), message, strlen(message));
}

int main(int count, char **arguments) {
    TagalongOptions options = {.no_jit = count > 1 && strcmp(arguments[1], "--no-jit") == 0};
    char **paths = arguments + 1 + options.no_jit;
    if (paths + 2 != arguments + count) {
        fputs("usage: play [--no-jit] PACK.wasm SCRIPT.jsonl\n", stderr);
        return 2;
    }
    size_t length;
    uint8_t *bytes = read_file(paths[0], &length);
    set_float_mode(chosen_float_mode());
    TagalongPack *pack = tagalong_pack_new(bytes, length, &options);
    free(bytes);
    TagalongWorld *world = pack ? tagalong_world_new(pack, 0) : NULL;
    if (!world) {
        fprintf(stderr, "error: %s\n", tagalong_error_message());
        return 1;
    }
    each_line(paths[1], play, world);
    tagalong_world_free(world);
    tagalong_pack_free(pack);
    unset_float_mode(chosen_float_mode());
}
