#include "trial_layout.h"
#include "worker.h"

void find_hottest(float *d_degrees, size_t *d_index, const float *d_log, size_t n);

void drive(Trial *trial)
{
    const float *d_log = (float *)on_device_as(trial, LOG, "d_log");
    float *d_degrees = (float *)on_device_as(trial, DEGREES, "d_degrees");
    size_t *d_index = (size_t *)on_device_as(trial, INDEX, "d_index");
    WATCH(find_hottest(d_degrees, d_index, d_log, (size_t)trial->number[COUNT]));
}
