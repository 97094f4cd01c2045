// Running the worker once.
#ifndef LAB_PROCESS_H
#define LAB_PROCESS_H

#include "trial.h"

enum { MOST_PRINTED = 2000 };

// The start of what the worker printed. The simulator's reports are among the errors.
typedef struct {
    char errors[MOST_PRINTED], output[MOST_PRINTED];
} Printed;

typedef struct {
    const char *text; // why there was no reply, or NULL if there was one
    bool at_limit;    // it ran out of steps, time or room to print
} NoReply;

NoReply run_worker(char *const *command, unsigned seconds, Trial *trial,
                   Observed *observed, Printed *printed);

#endif
