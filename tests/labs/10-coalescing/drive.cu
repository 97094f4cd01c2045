#include "trial_layout.h"
#include "worker.h"

void split_channels(float *d_out, const float *d_in, size_t frames, unsigned channels);

void drive(Trial *trial)
{
    const float *d_in = (float *)on_device_as(trial, IN, "d_in");
    float *d_out = (float *)on_device_as(trial, OUT, "d_out");
    WATCH(split_channels(d_out, d_in, (size_t)trial->number[FRAME_COUNT],
                         (unsigned)trial->number[CHANNEL_COUNT]));
}
