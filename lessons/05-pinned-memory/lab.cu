/**
 * ## Lab: smooth a long recording
 *
 * A recording of whale song is full of hiss. A moving average will take that out, but the
 * recording lies in pageable memory, and is far longer than you may pin or put on the
 * device. Pass it through four small buffers, and keep the GPU and the link busy.
 *
 * `make lab05` copies this file to `work/lab05.cu`. Edit that copy, and run
 * `make lab05 && ./lab05` to see your score. Allow about 90 minutes.
 *
 * `out[i]` is the sum of `in[i]` and the `window - 1` samples before it, divided by
 * `window` as C divides integers. Samples before the start count as 0. With a window
 * of 3:
 *
 *     in    9  3  6  0 -9 -1
 *     out   3  4  6  3 -1 -3
 *
 * `in` and `out` are pageable, and hold `n` samples each, perhaps none. A sample lies
 * between -32,768 and 32,767, and `window` between 1 and 64. You are lent four buffers of
 * `capacity` samples each, where `capacity` is at least `16 * window`. Those named `h_`
 * are pinned, and those named `d_` are on the device. Divide them up as you like.
 *
 *     in --> h_up --> d_up --> kernel --> d_down --> h_down --> out
 *
 * The rules:
 *
 * - The samples take that route. The host makes the first and last moves itself, with
 *   `memcpy`. Allocate and pin no other memory for them.
 * - No upload or download is staged: none has pageable memory at either end.
 * - An upload, a kernel and a download must be free to run all three at once. On a long
 *   recording, that must hold for at least half of your launches.
 * - Nothing overwrites a part of a buffer that queued work has yet to use.
 * - When you return, `out` is complete, and your streams and events are destroyed.
 *
 * The lesson had room for every chunk. Here each buffer must be cut into **slots**, which
 * are used again and again. Three steps at once take at least three slots. Give each slot
 * a stream, and sync that stream alone before you refill the slot.
 */
#include "helper.h"

// TODO: a kernel

void smooth_recording(int32_t *out, const int32_t *in, size_t n, size_t window,
                      int32_t *h_up, int32_t *d_up, int32_t *d_down, int32_t *h_down,
                      size_t capacity)
{
    // TODO: cut the recording into chunks, and keep several on their way at once
    (void)out, (void)in, (void)n, (void)window;
    (void)h_up, (void)d_up, (void)d_down, (void)h_down, (void)capacity;
}

/**
 * ::: hint
 * First get it right with one chunk at a time. Which samples does a chunk's first result
 * need? And how many results can you then get from one buffer of input?
 * :::
 *
 * ::: hint
 * Send each chunk up with the `window - 1` samples before it, and zeros for any that lie
 * before the start. Then no chunk depends on another, and the kernel has no special case.
 * :::
 *
 * ::: hint
 * Deal the chunks out to three or four slots in turn. Before you refill a slot, copy its
 * last results to `out`. When the chunks run out, every slot may still hold results.
 * :::
 */
