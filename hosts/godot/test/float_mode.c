// GDScript cannot change the floating-point mode, but any library in a game may. The player links this in to do so.

#include "../../c/tools/modes.h"

__attribute__((constructor)) static void enter_chosen_mode(void) { set_float_mode(chosen_float_mode()); }

__attribute__((destructor)) static void leave_chosen_mode(void) { unset_float_mode(chosen_float_mode()); }
