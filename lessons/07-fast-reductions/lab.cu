/**
 * ## Lab: a loudness meter
 *
 * A radio station keeps thousands of short clips, and wants to play them all equally
 * loud. Measure two things for each: its **peak**, the largest absolute value of any
 * sample, and its **energy**, the sum of the samples' squares.
 *
 * `make lab07` copies this file to `work/lab07.cu`. Edit that copy, and run
 * `make lab07 && ./lab07` to see your score. Allow about 75 minutes.
 *
 * There are `clips` clips of `length` samples, one after another with no gaps:
 *
 *     1 -3  2        peak 3, energy 14
 *     0  2 -1   ->   peak 2, energy 5
 *
 * All three pointers are device pointers. `length` is often odd, and `d_samples` may
 * point into the middle of a buffer, so a clip can start at any multiple of 4 bytes.
 * Either count may be 0, and a clip with no samples has a peak and an energy of 0. Peaks
 * must be exact, and energies right to one part in 10,000.
 *
 * - Launch once, stay in bounds, and copy nothing to the host.
 * - Give each clip to one warp, and combine its lanes by shuffles. Use no shared memory,
 *   no `__syncthreads()` and no atomics, and store nothing but the results. For 100
 *   clips, launch a grid of more than 1,024 threads.
 * - Read each sample once, in wide, coalesced loads. On long clips you may use one load
 *   request for every 64 samples, and fetch one and a half times the bytes that they
 *   hold. A request is one load by one warp, and it fetches each aligned piece of 32
 *   bytes that it touches.
 *
 * C's math functions, such as `fabsf` and `fmaxf`, work in a kernel. The simulator counts
 * loads as you write them. So copy a `float4` into a variable whole, and take its four
 * parts from there.
 */
#include "helper.h"

// TODO: a kernel

void measure_clips(float *d_peaks, float *d_energies, const float *d_samples,
                   size_t clips, size_t length)
{
    // TODO: choose a grid with a warp for each clip, launch, and check the launch
    (void)d_peaks, (void)d_energies, (void)d_samples, (void)clips, (void)length;
}

/**
 * ::: hint
 * Get the answers right with plain loads first. A thread's index in the grid, divided by
 * 32, is its clip, and the remainder is its lane. What is the identity for a peak?
 * :::
 *
 * ::: hint
 * All 32 lanes must reach every shuffle, even those that had no sample to read. A whole
 * warp may leave early, but a part of one may not.
 * :::
 *
 * ::: hint
 * Each clip has a head, a middle and a tail of its own. Work them out from the clip's
 * address, and remember that a short clip can end before its head would. In the middle,
 * lane 0 takes the `float4` numbered 0, 32, 64 and so on, and lane 1 takes 1, 33, 65.
 * :::
 */
