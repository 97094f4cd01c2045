#include "trial_layout.h"
#include "worker.h"

void smooth_recording(int32_t *out, const int32_t *in, size_t n, size_t window,
                      int32_t *h_up, int32_t *d_up, int32_t *d_down, int32_t *h_down,
                      size_t capacity);

static int32_t *pinned(const Trial *trial, int buffer)
{
    void *memory = NULL;
    CHECK(cudaMallocHost(&memory, trial->bytes[buffer]));
    return (int32_t *)memcpy(memory, trial->buffer[buffer], trial->bytes[buffer]);
}

void drive(Trial *trial)
{
    const size_t n = trial->bytes[IN] / sizeof(int32_t) - (size_t)2 * MARGIN;
    const size_t bytes = trial->bytes[H_UP];
    int32_t *h_up = pinned(trial, H_UP), *h_down = pinned(trial, H_DOWN);
    int32_t *d_up = (int32_t *)on_device_as(trial, D_UP, "d_up");
    int32_t *d_down = (int32_t *)on_device_as(trial, D_DOWN, "d_down");
    CHECK(cudaDeviceSynchronize());

    WATCH(smooth_recording((int32_t *)trial->buffer[OUT] + MARGIN,
                           (const int32_t *)trial->buffer[IN] + MARGIN, n,
                           (size_t)trial->number[WINDOW], h_up, d_up, d_down, h_down,
                           bytes / sizeof(int32_t)));

    CHECK(cudaDeviceSynchronize());
    memcpy(trial->buffer[H_UP], h_up, bytes);
    memcpy(trial->buffer[H_DOWN], h_down, bytes);
    CHECK(cudaFreeHost(h_up));
    CHECK(cudaFreeHost(h_down));
}
