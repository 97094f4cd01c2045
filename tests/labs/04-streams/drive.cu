#include "trial_layout.h"
#include "worker.h"

void queue_mix(int32_t *d_out, const int32_t *d_in, int32_t *d_loud, int32_t *d_echo,
               int32_t *d_fuzz, int32_t *d_soft, size_t n, size_t delay,
               cudaStream_t stream);

void drive(Trial *trial)
{
    const size_t bytes = trial->bytes[IN];
    const bool playing = trial->number[PLAYING] != 0;
    int32_t *d_buffers[HEARD + 1];
    const char *const names[] = {"d_in",   "d_loud", "d_echo", "d_fuzz",
                                 "d_soft", "d_out",  "d_heard"};
    for (int k = IN; k <= HEARD; k++)
        d_buffers[k] = (int32_t *)on_device_as(trial, k, names[k]);
    int32_t *d_in = playing ? (int32_t *)device_poisoned(bytes) : d_buffers[IN];
    char *d_other = (char *)device_poisoned(12);

    // The default stream has no hold on `probe`, so only a wait by the host can put its
    // work in order with the rest.
    cudaStream_t stream, other, probe;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaStreamCreate(&other));
    CHECK(cudaStreamCreateWithFlags(&probe, cudaStreamNonBlocking));
    CHECK(cudaDeviceSynchronize());

    begin_watching();
    if (playing) {
        CHECK(cudaMemsetAsync(d_other, 0, 4, other));
        CHECK(cudaMemcpyAsync(d_in, d_buffers[IN], bytes, cudaMemcpyDeviceToDevice,
                              stream));
    }
    queue_mix(d_buffers[OUT], d_in, d_buffers[LOUD], d_buffers[ECHO], d_buffers[FUZZ],
              d_buffers[SOFT], bytes / sizeof(int32_t), (size_t)trial->number[DELAY],
              stream);
    CHECK(cudaGetLastError());
    if (playing) {
        CHECK(cudaMemcpyAsync(d_buffers[HEARD], d_buffers[OUT], bytes,
                              cudaMemcpyDeviceToDevice, stream));
        CHECK(cudaMemsetAsync(d_other + 4, 0, 4, probe));
        CHECK(cudaMemsetAsync(d_other + 8, 0, 4, other));
    }
    end_watching();

    CHECK(cudaStreamDestroy(stream));
    CHECK(cudaStreamDestroy(other));
    CHECK(cudaStreamDestroy(probe));
    CHECK(cudaFree(d_other));
    if (playing)
        CHECK(cudaFree(d_in));
}
