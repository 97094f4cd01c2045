// Small questions about the C++ around a token.
#ifndef SIM_SYNTAX_H
#define SIM_SYNTAX_H

#include "tokens.h"

static inline int after(int i)
{
    return (tokens[i].partner > i ? tokens[i].partner : i) + 1;
}

static inline bool three(int i, const char *angle)
{
    return is(i, angle) && is(i + 1, angle) && is(i + 2, angle);
}

static inline bool is_attribute(int i)
{
    return IS_ANY(i, "__attribute__", "alignas", "__align__", "__launch_bounds__");
}

static inline bool is_name(int i)
{
    return tokens[i].word && !IS_ANY(i, "else", "return", "do");
}

static inline bool opens_namespace(int brace)
{
    int i = brace - 1;
    while (!is(i, "namespace") && (tokens[i].word || is(i, "::")))
        i--;
    return is(i, "namespace") || (*tokens[i].start == '"' && i == brace - 1);
}

#endif
