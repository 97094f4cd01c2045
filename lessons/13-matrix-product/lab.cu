/**
 * ## Lab: the cheapest way there
 *
 * A travel site knows the fare from each of `m` towns to each of `k` hubs, and from each
 * hub to each of `n` resorts. For every town and resort, find the cheapest trip through
 * one hub. It is a matrix product with `min` in place of `+`, and `+` in place of `*`: a
 * **min-plus product**.
 *
 * `make lab13` copies this file to `work/lab13.cu`. Edit that copy, and run
 * `make lab13 && ./lab13` to see your score. Allow about 75 minutes.
 *
 *     to hub     from hub         best
 *     10  40     50  90  30       45  60  40
 *     70  20      5  20  60  ->   25  40  80
 *
 * All three pointers are device pointers, to matrices stored row by row. `d_to_hub` is
 * `m` × `k`, `d_from_hub` is `k` × `n`, and `d_best` is `m` × `n` and starts with rubbish
 * in it. Any size may be 0, and none is over 100,000. Where there is no flight, the fare
 * is `INFINITY`, and so is the answer where there is no trip. Answers must be exact. C's
 * `fminf` works in a kernel.
 *
 * Call one town, one hub and one resort a **route**. Traffic is measured on 128 towns, 32
 * hubs and 128 resorts.
 *
 * - Stay in bounds, have no races, and copy nothing to the host.
 * - Fetch at most 3 bytes from global memory for every 4 routes.
 * - For full marks, also use at most one pass of shared memory for every 24 routes,
 *   counting every load and store that you write. One result for each thread takes about
 *   one for every 16.
 */
#include "helper.h"

// TODO: a kernel

void cheapest_trips(float *d_best, const float *d_to_hub, const float *d_from_hub,
                    size_t m, size_t n, size_t k)
{
    // TODO: choose a grid with a block for each tile, launch, and check the launch
    (void)d_best, (void)d_to_hub, (void)d_from_hub, (void)m, (void)n, (void)k;
}

/**
 * ::: hint
 * Start with a thread for each result, and `fminf`. A sum starts from 0. What does a
 * minimum start from?
 * :::
 *
 * ::: hint
 * Now take the hubs a slice at a time, through shared memory. The lesson padded with
 * zeros, but a fare of zero is a free flight. A thread with no result of its own must
 * still load its share, and reach both barriers.
 * :::
 *
 * ::: hint
 * Let 16 × 16 threads make a tile of 64 × 64, with 4 × 4 results each. For each hub, copy
 * four fares from each slice into variables, and try all 16 pairs. If a thread's rows and
 * columns are 16 apart, neighbouring lanes read neighbouring words.
 * :::
 */
