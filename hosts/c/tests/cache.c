// cache PACK.wasm FOLDER: the folder must not exist yet.

#define _XOPEN_SOURCE 700

#include <ftw.h>
#include <sys/stat.h>

#include "expect.h"

// The largest file in the cache is the compiled code. The others only count its uses.
static struct stat largest;
static char largest_path[4096];

static int note_file(const char *path, const struct stat *file, int kind, struct FTW *position) {
    (void)position;
    if (kind == FTW_F && file->st_size > largest.st_size) {
        largest = *file;
        snprintf(largest_path, sizeof largest_path, "%s", path);
    }
    return 0;
}

static struct stat compiled_code(const char *folder) {
    largest.st_size = 0;
    nftw(folder, note_file, 8, FTW_PHYS);
    return largest;
}

static uint64_t load_and_digest(const char *path) {
    TagalongPack *pack = open_pack(path, NULL);
    TagalongWorld *world = tagalong_world_new(pack, 7);
    uint64_t digest;
    EXPECT(tagalong_digest(world, &digest));
    tagalong_world_free(world);
    tagalong_pack_free(pack);
    return digest;
}

int main(int count, char **arguments) {
    EXPECT(count == 3);
    const char *path = arguments[1], *folder = arguments[2];
    EXPECT(tagalong_set_cache(folder) && tagalong_set_cache(NULL));
    uint64_t digest = load_and_digest(path);
    EXPECT(compiled_code(folder).st_size == 0);

    // A folder that is refused leaves the last one in force.
    EXPECT(tagalong_set_cache(folder));
    EXPECT_ERROR("bad-argument", tagalong_set_cache(path));
    EXPECT(load_and_digest(path) == digest);
    struct stat first = compiled_code(folder);
    EXPECT(first.st_size > 0);

    // Compiling again would put a new file in its place.
    EXPECT(load_and_digest(path) == digest);
    EXPECT(compiled_code(folder).st_ino == first.st_ino);

    // A file that was cut short is made again.
    FILE *emptied = fopen(largest_path, "wb");
    EXPECT(emptied && fclose(emptied) == 0);
    EXPECT(load_and_digest(path) == digest);
    EXPECT(compiled_code(folder).st_size > first.st_size / 2);
}
