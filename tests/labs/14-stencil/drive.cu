#include "trial_layout.h"
#include "worker.h"

void filter_scan(float *d_out, const float *d_in, size_t nx, size_t ny, size_t nz,
                 size_t pitch, const float filter[27]);

void drive(Trial *trial)
{
    const float *d_in = (float *)on_device_as(trial, IN, "d_in");
    float *d_out = (float *)on_device_as(trial, OUT, "d_out");
    WATCH(filter_scan(d_out, d_in, (size_t)trial->number[NX], (size_t)trial->number[NY],
                      (size_t)trial->number[NZ], (size_t)trial->number[PITCH],
                      (float *)trial->buffer[FILTER]));
}
