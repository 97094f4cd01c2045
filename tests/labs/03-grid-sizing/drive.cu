#include "trial_layout.h"
#include "worker.h"

bool turn_picture(uint32_t *d_out, const uint32_t *d_in, size_t capacity, size_t width,
                  size_t height);

void drive(Trial *trial)
{
    const uint32_t *d_in = (uint32_t *)on_device_as(trial, IN, "d_in");
    uint32_t *d_out = (uint32_t *)on_device_as(trial, OUT, "d_out");
    WATCH(trial->number[ACCEPTED] =
              turn_picture(d_out, d_in, trial->bytes[IN] / sizeof(uint32_t),
                           (size_t)trial->number[WIDTH], (size_t)trial->number[HEIGHT]));
}
