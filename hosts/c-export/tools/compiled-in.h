// Lets a program that was written for libtagalong run unchanged on an export called `only`: whichever file it loads,
// it gets that pack. Compile the program with `-include compiled-in.h`.

#include "only_pack.h"

#define tagalong_pack_new(component, length, options) ((void)(component), (void)(length), only_pack_new(options))
