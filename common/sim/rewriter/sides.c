// Refuses, as nvcc does, a call to a function that exists only on the other side. It goes
// by names alone, so it lets pass whatever it cannot be sure of.
#include "sides.h"
#include "syntax.h"
#include <stdlib.h>
#include <string.h>

enum { HOST = 1, DEVICE = 2, KERNEL = 4 };

// A declaration outside any class. One with no body has an `end` of 0.
typedef struct {
    int name, end;
    unsigned sides;
} Function;

static Function *functions;
static int function_count;

static bool same(int a, int b)
{
    return tokens[a].length == tokens[b].length &&
           memcmp(tokens[a].start, tokens[b].start, (size_t)tokens[a].length) == 0;
}

static unsigned side_named_by(int i)
{
    return is(i, "__global__")   ? KERNEL
           : is(i, "__device__") ? DEVICE
           : is(i, "__host__")   ? HOST
           : is(i, "constexpr")  ? HOST | DEVICE
                                 : 0;
}

static void find_functions(void)
{
    functions = calloc((size_t)token_count + 1, sizeof *functions);
    Function found = {0};
    for (int i = 1; functions && i <= token_count;) {
        const bool body = is(i, "{") && !opens_namespace(i);
        found.sides |= side_named_by(i);
        if (is(i, "(") && !found.name && tokens[i - 1].word && !is_attribute(i - 1))
            found.name = i - 1;
        if (IS_ANY(i, ";", "{", "}")) {
            found.end = body ? tokens[i].partner : 0;
            found.sides = found.sides ? found.sides : HOST;
            if (found.name && !tokens[found.name].system && !is(found.name - 1, "::"))
                functions[function_count++] = found;
            found = (Function){0};
        }
        i = is(i, "{") && !body ? i + 1 : after(i);
    }
}

// Where any function of this name can run, or 0 if there is none.
static unsigned sides_of(int name)
{
    unsigned sides = 0;
    for (int f = 0; f < function_count; f++)
        if (same(functions[f].name, name))
            sides |= functions[f].sides;
    return sides;
}

static bool is_call(int name)
{
    return tokens[name].word && (is(name + 1, "(") || three(name + 1, "<")) &&
           !is_name(name - 1) && !IS_ANY(name - 1, ".", "->", "::", ">");
}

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

static void check_calls(Function caller)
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

void check_sides(void)
{
    find_functions();
    for (int f = 0; f < function_count; f++)
        check_calls(functions[f]);
    free(functions);
}
