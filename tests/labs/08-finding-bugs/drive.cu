#include "trial_layout.h"
#include "worker.h"

void make_thumbnail(uint8_t *d_out, const uint8_t *d_in, size_t width, size_t height);

void drive(Trial *trial)
{
    const uint8_t *d_in = (uint8_t *)on_device(trial, IN);
    uint8_t *d_out = (uint8_t *)on_device(trial, OUT);
    WATCH(make_thumbnail(d_out, d_in, (size_t)trial->number[WIDTH],
                         (size_t)trial->number[HEIGHT]));
}
