// The simulator's own memory. Running out of it ends the program.
#include "runtime.h"
#include <unistd.h>

static void *checked(void *memory)
{
    if (!memory) {
        fputs("simulator: error: the host is out of memory; use a smaller size\n",
              stderr);
        _exit(EXIT_FAILURE);
    }
    return memory;
}

void *sim_alloc(size_t bytes)
{
    return checked(calloc(1, bytes ? bytes : 1));
}

void *sim_grow(void *array, size_t count, size_t size)
{
    return count & (count - 1) ? array
                               : checked(realloc(array, (count ? 2 * count : 1) * size));
}
