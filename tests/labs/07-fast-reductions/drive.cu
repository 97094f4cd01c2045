#include "trial_layout.h"
#include "worker.h"

void measure_clips(float *d_peaks, float *d_energies, const float *d_samples,
                   size_t clips, size_t length);

void drive(Trial *trial)
{
    const float *d_samples =
        (float *)on_device_as(trial, SAMPLES, "d_samples") + trial->number[OFFSET];
    float *d_peaks = (float *)on_device_as(trial, PEAKS, "d_peaks");
    float *d_energies = (float *)on_device_as(trial, ENERGIES, "d_energies");
    WATCH(measure_clips(d_peaks, d_energies, d_samples, (size_t)trial->number[CLIPS],
                        (size_t)trial->number[LENGTH]));
}
