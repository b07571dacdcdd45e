// version VERSION: the library reports that version, and a program that links it asks for it by its soname.

#define _GNU_SOURCE

#include <dlfcn.h>

#include "expect.h"

int main(int count, char **arguments) {
    EXPECT(count == 2 && same(tagalong_version(), arguments[1]));
    Dl_info library;
    EXPECT(dladdr(tagalong_version(), &library) && same(strrchr(library.dli_fname, '/'), "/libtagalong.so.1"));
}
