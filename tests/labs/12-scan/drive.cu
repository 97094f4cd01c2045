#include "trial_layout.h"
#include "worker.h"

void keep_above(float *d_kept, unsigned *d_count, const float *d_readings, size_t n,
                float threshold);

void drive(Trial *trial)
{
    const float *d_readings = (float *)on_device_as(trial, READINGS, "d_readings");
    float *d_kept = (float *)on_device_as(trial, KEPT, "d_kept");
    unsigned *d_count = (unsigned *)on_device_as(trial, KEPT_COUNT, "d_count");
    WATCH(keep_above(d_kept, d_count, d_readings, (size_t)trial->number[COUNT],
                     (float)trial->number[THRESHOLD]));
}
