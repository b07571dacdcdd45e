// The engine leaves C's numbers in the plain locale, but any library in a game may change that. Tests link this in to
// do so.

#include <locale.h>
#include <stdlib.h>

__attribute__((constructor)) static void use_a_decimal_comma(void) {
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8")) abort();
}
