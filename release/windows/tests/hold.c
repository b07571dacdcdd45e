// hold FILE: keeps a file open as a game would, says so, and at the end of its input prints the size that it sees.

#include <stdio.h>

int main(int count, char **arguments) {
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!file) return 1;
    puts("holding");
    fflush(stdout);
    while (getchar() != EOF) continue;
    fseek(file, 0, SEEK_END);
    printf("%ld\n", ftell(file));
    return fclose(file);
}
