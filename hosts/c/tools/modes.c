// modes.h as a library, for the tests and players in other languages.

#include "modes.h"

void enter_float_mode(const char *name) { set_float_mode(name); }

void leave_float_mode(const char *name) { unset_float_mode(name); }
