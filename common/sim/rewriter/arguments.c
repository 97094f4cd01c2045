// gcc does not watch the read of a struct that is passed straight from memory, as in
// f(a[i]). It does watch a copy, so such an argument goes through one.
#include "functions.h"

// A function that takes a reference must get the original.
static bool takes_only_values(int name)
{
    for (int f = 0; f < function_count; f++) {
        const int open = functions[f].name + 1;
        for (int i = open; i < tokens[open].partner && same(open - 1, name); i++)
            if (*tokens[i].start == '&')
                return false;
    }
    return true;
}

static void copy_those_in_memory(int open)
{
    const int close = tokens[open].partner;
    for (int i = open + 1; i < close; i = after(i))
        if (is(i, "<") || (is(i, ".") && is(i + 1, ".")))
            return; // a template's commas do not part arguments
    bool in_memory = false;
    for (int i = open + 1, before = open; i <= close; i = after(i)) {
        in_memory |= i == before + 1 ? is(i, "*") : IS_ANY(i, "[", "->");
        if (i < close && !is(i, ","))
            continue;
        if (in_memory) {
            append(before, "({ auto sim_copy%d = ", before);
            append(i - 1, "; sim_copy%d; })", before);
        }
        in_memory = false;
        before = i;
    }
}

void copy_arguments(Function caller)
{
    if (sides_of(caller.name) == HOST)
        return;
    for (int i = caller.body; i < caller.end; i++)
        if (is_call(i) && is(i + 1, "(") && sides_of(i) & DEVICE && takes_only_values(i))
            copy_those_in_memory(i + 1);
}
