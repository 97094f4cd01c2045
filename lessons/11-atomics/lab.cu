/**
 * ## Lab: the day's takings
 *
 * A chain of shops logs every sale: its region, and its amount in cents. A refund is a
 * sale with a negative amount. For each region, find the total and the largest amount.
 *
 * `make lab11` copies this file to `work/lab11.cu`. Edit that copy, and run
 * `make lab11 && ./lab11` to see your score. Allow about 60 minutes.
 *
 *     region   0  2  0  2        totals   12        0  -7
 *     amount   5 -3  7 -4   ->   largest   7  INT_MIN  -3
 *
 * All four pointers are device pointers. There are `n` sales, perhaps none, and from 1 to
 * 1,000 `regions`. They are numbered from 0. An amount can be any `int`, so
 * totals need 64 bits. A region with no sales has a total of 0, and `INT_MIN` as its
 * largest. Both outputs start with rubbish in them.
 *
 * - Stay in bounds, have no races, and copy nothing to the host. Free any memory that you
 *   allocate.
 * - For 60,000 sales in 100 regions, use at most 6,000 atomics on global memory, whether
 *   the sales are spread out or nearly all in one region. Each thread's call counts as
 *   one.
 * - On that input, read the sales with a grid of more than 1,024 threads, and fetch at
 *   most three times the bytes that they hold.
 *
 * `atomicMax(&x, v)` raises an `int` to `v`, if it is lower. There is no `atomicAdd` for
 * `long long`, but there is one for `unsigned long long`. Cast the pointer and the value:
 * the sum has the same bits, for negative numbers too. `cudaMemset` repeats one byte, so
 * it cannot write `INT_MIN`.
 */
#include "helper.h"
#include <limits.h>

// TODO: kernels

void tally_sales(long long *d_totals, int *d_largest, unsigned regions,
                 const unsigned *d_region, const int *d_amount, size_t n)
{
    // TODO: set the outputs to their starting values, then add the sales to them
    (void)d_totals, (void)d_largest, (void)regions, (void)d_region, (void)d_amount;
    (void)n;
}

/**
 * ::: hint
 * Get the answers right with two global atomics for each sale. Set the starting values in
 * a launch of their own: inside the main kernel, one block could wipe out what another
 * had added.
 * :::
 *
 * ::: hint
 * Give each block both tables in shared memory: clear, barrier, add, barrier, merge.
 * There may be more regions than threads, so clearing and merging are loops.
 * :::
 *
 * ::: hint
 * A block's merge costs up to two atomics a region, however few sales it saw. So how many
 * blocks can you afford? Give each a few thousand sales, with a grid-stride loop.
 * :::
 */
