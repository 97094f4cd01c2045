// The program's own functions, found by their names alone.
#ifndef SIM_FUNCTIONS_H
#define SIM_FUNCTIONS_H

#include "syntax.h"

enum { HOST = 1, DEVICE = 2, KERNEL = 4 };

// A declaration outside any class. One with no body has an `end` of 0.
typedef struct {
    int name, body, end;
    unsigned sides;
} Function;

extern Function *functions;
extern int function_count;

void find_functions(void);
bool same(int a, int b); // two tokens are spelt alike
// Where any function of this name can run, or 0 if there is none.
unsigned sides_of(int name);
bool is_call(int name); // or a launch

// sides.c: ends the program at a call from the device to the host, or the other way round.
void check_sides(Function caller);

// arguments.c: makes the reads of a function's arguments visible to the runtime.
void copy_arguments(Function caller);

#endif
