/**
 * ## Lab: launch a stranger's kernel
 *
 * A photo editor takes filters as plug-ins. Each is a kernel that somebody else wrote and
 * compiled, and it must run on whichever GPU the customer has. Write the launcher.
 *
 * `make lab09` copies this file to `work/lab09.cu`. Edit that copy, and run
 * `make lab09 && ./lab09` to see your score. Allow about 45 minutes.
 *
 * A filter gives one thread to each of `n` pixels, and has a guard but no grid-stride
 * loop. Each thread of a block needs `scratch_bytes` of dynamic shared memory, which may
 * be 0. A filter may also have launch bounds, and `__shared__` arrays of its own.
 *
 * - Launch `filter` once, on the current device, and pass it the other four arguments.
 * - Use the largest block that can run there and is a whole number of warps. Take more
 *   than 48 KiB of shared memory if that allows a larger block.
 * - If not even one warp fits, launch nothing and return `false`, whatever `n` is.
 *   `scratch_bytes` comes from the plug-in, and may be absurd.
 * - Otherwise return `true`, also when `n` is 0. It is never above 2^30^.
 *
 * A block's own arrays and its scratch count together, against the 48 KiB and against the
 * device's `cudaDevAttrMaxSharedMemoryPerBlockOptin`. `cudaFuncGetAttributes` gives the
 * size of the arrays as `sharedSizeBytes`. `cudaFuncAttributeMaxDynamicSharedMemorySize`
 * is for the scratch alone, and setting it does no harm when that is little.
 *
 * Find the block by asking, and not by trying: no CUDA call or launch may be refused. The
 * simulator has three devices with different limits. It knows nothing of registers, but
 * the question that reveals launch bounds covers registers too.
 */
#include "helper.h"

typedef void Filter(uint32_t *out, const uint32_t *in, size_t n, size_t scratch_bytes);

bool run_filter(Filter *filter, uint32_t *d_out, const uint32_t *d_in, size_t n,
                size_t scratch_bytes)
{
    // TODO: ask the kernel and the device, choose a block, raise the limit, and launch
    (void)filter, (void)d_out, (void)d_in, (void)n, (void)scratch_bytes;
    return false;
}

/**
 * ::: hint
 * Two things limit the block: the threads that the kernel allows, and the threads whose
 * scratch fits. Take the smaller, and round it down to a multiple of 32.
 * :::
 *
 * ::: hint
 * The room for scratch is the most that the current device allows, less the kernel's own
 * arrays.
 * :::
 *
 * ::: hint
 * Divide the room that is left by `scratch_bytes`, unless that is 0: a product could
 * wrap. Then raise the kernel's limit to what the block needs, every time.
 * :::
 */
