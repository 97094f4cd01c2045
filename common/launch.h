/**
 * @file
 * Choosing how many blocks and threads to launch.
 */
#ifndef WARP_LAUNCH_H
#define WARP_LAUNCH_H

#include "device.h"

/** The smaller of two sizes. */
static inline __host__ __device__ size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

/** How many blocks of `block` threads cover `n` items. Rounds up, and cannot overflow. */
static inline __host__ __device__ size_t blocks_for(size_t n, size_t block)
{
    return n / block + (n % block != 0);
}

/** The first two launch arguments. */
typedef struct {
    unsigned blocks;  /**< Blocks in the grid: at least 1. */
    unsigned threads; /**< Threads in each block. */
} LaunchShape;

/** A valid and fast shape for `kernel`, which must have a grid-stride loop, for any `n`. */
static inline LaunchShape launch_shape(const void *kernel, size_t n)
{
    struct cudaFuncAttributes attributes;
    CHECK(cudaFuncGetAttributes(&attributes, kernel));
    const size_t threads = min_size(256, (size_t)attributes.maxThreadsPerBlock);

    // Far more blocks than run at once, so that no SM idles while the last ones finish.
    const int device = current_device();
    const size_t sm_count =
        (size_t)device_attribute(cudaDevAttrMultiProcessorCount, device);
    const size_t limit = (size_t)device_attribute(cudaDevAttrMaxGridDimX, device);
    const size_t blocks =
        min_size(blocks_for(n, threads), min_size(128 * sm_count, limit));

    const LaunchShape shape = {blocks > 0 ? (unsigned)blocks : 1, (unsigned)threads};
    return shape;
}

#endif
