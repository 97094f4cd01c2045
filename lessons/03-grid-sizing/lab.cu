/**
 * ## Lab: turn a photograph
 *
 * A scanner delivers its pictures lying on their side. Turn them a quarter turn
 * clockwise, on the GPU, whatever their size: a thumbnail, a strip that is one pixel by
 * two million, either way round, or nothing at all.
 *
 * `make lab03` copies this file to `work/lab03.cu`. Edit that copy, and run
 * `make lab03 && ./lab03` to see your score. Allow about 45 minutes.
 *
 * A picture is `height` rows of `width` pixels, one row after another. The turned picture
 * has `width` rows of `height` pixels, and the top row becomes its right-hand column:
 *
 *     1 2 3        4 1
 *     4 5 6   ->   5 2
 *                  6 3
 *
 * Both pointers are device pointers, to buffers of `capacity` pixels each. The extents
 * come from a file's header, so they may be garbage. If they do not fit the buffers,
 * launch nothing and return `false`. Otherwise return `true`.
 *
 * Do the work in a kernel that stays in bounds, and copy nothing to the host. For a
 * picture of 100 by 100, launch a grid of more than 1,024 threads.
 */
#include "helper.h"

// TODO: a kernel

bool turn_picture(uint32_t *d_out, const uint32_t *d_in, size_t capacity, size_t width,
                  size_t height)
{
    // TODO: check the extents, choose a grid, launch, and check the launch
    (void)d_out, (void)d_in, (void)capacity, (void)width, (void)height;
    return false;
}

/**
 * ::: hint
 * Work it out for one pixel on paper. Row `y` ends up as a column. Which one, counted
 * from the left? And how long is a row of the output?
 * :::
 *
 * ::: hint
 * `width * height` can wrap round to a small number, so divide `capacity` instead. What
 * must you test before you divide?
 * :::
 *
 * ::: hint
 * A grid has at most 65,535 blocks in `y`, and the long strip may need more. A
 * grid-stride loop has no such limit. With one loop over all the pixels, `i % width` and
 * `i / width` give you `x` and `y`.
 * :::
 */
