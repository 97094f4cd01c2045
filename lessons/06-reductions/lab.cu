/**
 * ## Lab: the hottest reading
 *
 * A cold store logs its temperature once a second, and a shipment has spoiled. The
 * insurer wants to know how warm it got, and when. Find the highest reading in the log,
 * and its index, on the GPU.
 *
 * `make lab06` copies this file to `work/lab06.cu`. Edit that copy, and run
 * `make lab06 && ./lab06` to see your score. Allow about 60 minutes.
 *
 * The log is `n` finite readings, for any `n`, and they may all be below zero. If several
 * share the highest value, the earliest counts:
 *
 *     -18  -7  -12  -7  -20   ->   -7 degrees, at index 1
 *
 * All three pointers are device pointers. The two results still hold the last log's
 * answer. For an empty log, store `-INFINITY` and `SIZE_MAX`.
 *
 * Combine the threads' findings by a tree in shared memory, with no race and no access
 * out of bounds, and copy nothing to the host. One thread may go through 32 findings
 * there by itself, but not through a whole block's. On a log of 50,000 readings, launch a
 * grid of more than 1,024 threads, and use at most one atomic for every ten readings. You
 * need none.
 *
 * A `__device__` function may hold a `__shared__` array and barriers. Launch as often as
 * you like, and allocate any scratch memory yourself. Free it before you return:
 * `cudaFree` waits for the kernels before it.
 */
#include "helper.h"

// TODO: a kernel or two

void find_hottest(float *d_degrees, size_t *d_index, const float *d_log, size_t n)
{
    // TODO: find each block's hottest reading, and then the hottest of those
    (void)d_degrees, (void)d_index, (void)d_log, (void)n;
}

/**
 * ::: hint
 * Keep a reading and its index together in a struct, and write a `__device__` function
 * that picks the better of two. It takes the place of `+`. A thread with no share held 0
 * in the lesson. What must it hold here, to lose against every real reading?
 * :::
 *
 * ::: hint
 * The lower half of the tree does not hold the earlier readings. After one round, slot 0
 * may hold reading 128 while slot 1 holds reading 1. So when two temperatures are equal,
 * compare their indices.
 * :::
 *
 * ::: hint
 * Let each block store its winner in a scratch buffer, and launch one block on those.
 * That block must pass on the index that came with each winner, and not the winner's
 * place in the buffer. It may have more winners than threads. Put the tree in a
 * `__device__` function, and both kernels can call it.
 * :::
 */
