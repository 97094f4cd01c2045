#include "trial_layout.h"
#include "worker.h"

void cheapest_trips(float *d_best, const float *d_to_hub, const float *d_from_hub,
                    size_t m, size_t n, size_t k);

void drive(Trial *trial)
{
    const float *d_to_hub = (float *)on_device_as(trial, TO_HUB, "d_to_hub");
    const float *d_from_hub = (float *)on_device_as(trial, FROM_HUB, "d_from_hub");
    float *d_best = (float *)on_device_as(trial, BEST, "d_best");
    WATCH(cheapest_trips(d_best, d_to_hub, d_from_hub, (size_t)trial->number[ORIGINS],
                         (size_t)trial->number[DESTINATIONS],
                         (size_t)trial->number[HUBS]));
}
