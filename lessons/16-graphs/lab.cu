/**
 * ## Lab: a flood warning
 *
 * A river is cut into `n` stretches, each holding some water. A forecaster runs it day
 * after day, and every day is the same string of small kernels. Only the weather differs.
 * Make a day one graph launch.
 *
 * `make lab16` copies this file to `work/lab16.cu`. Edit that copy, and run
 * `make lab16 && ./lab16` to see your score. Allow about 60 minutes.
 *
 * A day has three parts, in this order:
 *
 * 1. Rain falls on one stretch: `water[where] += rain`.
 * 2. The river flows, `steps` times. In a step every stretch passes a quarter of its
 *    water on, all at once: `next[i] = water[i] - water[i] / 4 + water[i - 1] / 4`.
 *    Nothing flows into stretch 0, and `/` is C's division of integers.
 * 3. The stretches that hold more than `limit` are counted.
 *
 * The checker calls `start_river` once, `next_day` for each day, and `finish_river` once.
 * Keep what they share in `static` variables. The rules:
 *
 * - Both `water` pointers are to `n` numbers in ordinary host memory. `n` is at least 1,
 *   `steps` is from 1 to 9, `where` is below `n`, and no sum overflows.
 * - The GPU does all three parts, with a launch for each step. The water stays there
 *   until `finish_river`: a day may copy at most 64 bytes each way between host and
 *   device.
 * - `next_day` launches exactly one graph, and no kernel outside it. It may copy outside
 *   the graph. It returns that day's count.
 * - Only `start_river` may instantiate graphs, and at most two.
 * - Make graphs by stream capture. Host memory that a graph copies must be pinned.
 * - When `finish_river` returns, every buffer is freed, and every stream, event and graph
 *   is destroyed.
 *
 * A stream can also fill device memory, and copy within the device. Both can be captured:
 *
 *     cudaMemsetAsync(d_p, 0, bytes, stream)
 *     cudaMemcpyAsync(d_to, d_from, bytes, cudaMemcpyDeviceToDevice, stream)
 */
#include "helper.h"

// TODO: the kernels, and the buffers, stream and graph that last from call to call

void start_river(const uint32_t *water, size_t n, unsigned steps)
{
    // TODO: allocate, upload the water, and capture a day
    (void)water, (void)n, (void)steps;
}

uint32_t next_day(size_t where, uint32_t rain, uint32_t limit)
{
    // TODO: launch the graph on this weather, and return the count
    (void)where, (void)rain, (void)limit;
    return 0;
}

void finish_river(uint32_t *water)
{
    // TODO: download the water, and free everything
    (void)water;
}

/**
 * ::: hint
 * First write a function that queues one day in a stream, call it from `next_day`, and
 * get the answers right. A step cannot work in place, and the count must start from 0
 * each day.
 * :::
 *
 * ::: hint
 * Now capture that function. What differs between Monday's launches and Tuesday's? None
 * of it may be a kernel's argument. And after three steps, which buffer holds the water?
 * :::
 *
 * ::: hint
 * Keep the weather in a pinned struct, and let the graph begin by copying it to the
 * device. Let it end by copying the count to pinned memory, and wait before you read
 * that. If `steps` is odd, also capture a copy of the water back to the buffer where a
 * day starts.
 * :::
 */
