// The device's atomics.
#include "access.h"

static void begin_atomic(void *address, size_t bytes, Code code)
{
    sim_require_device(code);
    if ((uintptr_t)address % bytes)
        sim_misaligned(address, bytes, code);
    if (!is_local(address))
        device_access(address, bytes, ATOMIC | WRITE, code);
    else if (sim_report(
                 code, WRONG_SIDE,
                 "an atomic needs global or shared memory, and this is a local variable"))
        sim_note_thread();
}

// Only one thread runs at a time, so any update is atomic.
#define DEFINE_ATOMIC(name, T, word, stored)                                             \
    T sim_##name##_##word(T *address, T value)                                           \
    {                                                                                    \
        begin_atomic(address, sizeof value, CALLER);                                     \
        const T old = *address;                                                          \
        *address = stored;                                                               \
        sim_progress += *address != old;                                                 \
        return old;                                                                      \
    }
SIM_ATOMICS(DEFINE_ATOMIC)

uint64_t sim_compare_and_swap(void *address, size_t bytes, uint64_t expected,
                              uint64_t value)
{
    begin_atomic(address, bytes, CALLER);
    uint64_t old = 0; // every machine that runs CUDA is little-endian
    memcpy(&old, address, bytes);
    if (memcmp(&old, &expected, bytes) == 0) {
        sim_progress += memcmp(&old, &value, bytes) != 0;
        memcpy(address, &value, bytes);
    }
    return old;
}
