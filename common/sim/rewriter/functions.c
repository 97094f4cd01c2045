#include "functions.h"
#include <stdlib.h>
#include <string.h>

Function *functions;
int function_count;

bool same(int a, int b)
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

void find_functions(void)
{
    functions = checked(calloc((size_t)token_count + 1, sizeof *functions));
    Function found = {0};
    for (int i = 1; i <= token_count;) {
        const bool body = is(i, "{") && !opens_namespace(i);
        found.sides |= side_named_by(i);
        if (is(i, "(") && !found.name && tokens[i - 1].word && !is_attribute(i - 1))
            found.name = i - 1;
        if (IS_ANY(i, ";", "{", "}")) {
            found.body = i;
            found.end = body ? tokens[i].partner : 0;
            found.sides = found.sides ? found.sides : HOST;
            if (found.name && !tokens[found.name].system && !is(found.name - 1, "::"))
                functions[function_count++] = found;
            found = (Function){0};
        }
        i = is(i, "{") && !body ? i + 1 : after(i);
    }
}

unsigned sides_of(int name)
{
    unsigned sides = 0;
    for (int f = 0; f < function_count; f++)
        if (same(functions[f].name, name))
            sides |= functions[f].sides;
    return sides;
}

bool is_call(int name)
{
    return tokens[name].word && (is(name + 1, "(") || three(name + 1, "<")) &&
           !is_name(name - 1) && !IS_ANY(name - 1, ".", "->", "::", ">");
}
