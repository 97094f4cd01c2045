// Refuses, as nvcc does, a call to a function that exists only on the other side. It goes
// by names alone, so it lets pass whatever it cannot be sure of.
#include "functions.h"

// Whether the name may also be a variable of the caller's, or a function of a library's.
static bool has_other_meaning(int name, Function caller)
{
    for (int i = 1; i <= token_count; i++)
        if (same(i, name) &&
            (tokens[i].system || (i > caller.name && i < caller.end && !is_call(i))))
            return true;
    return false;
}

// The rule that a call breaks, or NULL.
static const char *objection(int name, Function caller, unsigned caller_sides)
{
    const unsigned sides = sides_of(name);
    const char *rule = NULL;
    if (!sides)
        return caller_sides != HOST && IS_ANY(name, "rand", "srand", "puts", "fprintf",
                                              "strlen", "strcmp", "strcpy", "qsort",
                                              "calloc", "cudaMemcpy", "cudaMemset")
                   ? "exists only on the host, so a kernel cannot call it"
                   : NULL;
    if (three(name + 1, "<"))
        rule = sides & KERNEL ? NULL
                              : "is launched, but is no kernel\n"
                                "  cure: put __global__ before it";
    else if (caller_sides != HOST && sides == HOST)
        rule = "is a host function, so a kernel cannot call it\n"
               "  cure: put __device__ before it, or __host__ __device__ to call it from "
               "both sides; or call it on the host, and pass the result in";
    else if (caller_sides == HOST && sides == DEVICE)
        rule = "is a __device__ function, so the host cannot call it\n"
               "  cure: put __host__ __device__ before it";
    return rule && !has_other_meaning(name, caller) ? rule : NULL;
}

void check_sides(Function caller)
{
    const unsigned sides = sides_of(caller.name);
    if (sides & HOST && sides != HOST)
        return;
    for (int i = caller.name + 1; i < caller.end; i++) {
        if (IS_ANY(i, "__device__", "sim_on_device"))
            return; // a lambda or a branch for the other side follows
        const char *rule = is_call(i) ? objection(i, caller, sides) : NULL;
        if (rule)
            refuse(i, "%s %s", spell(i, i + 1), rule);
        if (IS_ANY(i, "sizeof", "decltype") && is(i + 1, "("))
            i = tokens[i + 1].partner;
    }
}
