#include "trial_layout.h"
#include "worker.h"

void make_thumbnail(uint8_t *d_out, const uint8_t *d_in, size_t width, size_t height);

void drive(Trial *trial)
{
    const uint8_t *d_in = (uint8_t *)on_device_as(trial, IN, "d_in");
    uint8_t *d_out = (uint8_t *)on_device_as(trial, OUT, "d_out");
    WATCH(make_thumbnail(d_out, d_in, (size_t)trial->number[WIDTH],
                         (size_t)trial->number[HEIGHT]));
}
