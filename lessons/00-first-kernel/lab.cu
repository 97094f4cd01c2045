/**
 * ## Lab: colour to grey
 *
 * A newspaper prints in black ink only. Turn its colour pictures grey, on the GPU.
 *
 * `make lab00` copies this file to `work/lab00.cu`. Edit that copy, and run
 * `make lab00 && ./lab00` to see your score. Allow about 30 minutes.
 *
 * Every lab works this way. Nothing overwrites your copy, and it is the file that you
 * hand in. It needs no `main`: a checker calls your function on inputs of its own, and
 * lists its checks with their points. A failed check shows the input, what went wrong,
 * what your code printed, and what to look at. The official score comes from the
 * simulator, so it is the same on every machine. With a GPU,
 * `make lab00 BACKEND=gpu && ./lab00` runs your code on the card, and prints
 * `not checked here` for what only the simulator sees. The simulator stops code that
 * takes far more steps than the work needs, as an endless loop does. Your copy leaves out
 * the hints, which follow the lab in the book. Take them one at a time.
 *
 * `rgb` holds three bytes for each pixel: its red, its green and its blue. `grey` gets
 * one byte for each pixel. The eye is most sensitive to green, so in whole numbers that
 * is `(77 * red + 150 * green + 29 * blue + 128) / 256`:
 *
 *     rgb    255 0 0    0 255 0    10 20 30
 *     grey   77         149        18
 *
 * Both pointers are host pointers, and `pixels` may be any number, even 0. Do the
 * arithmetic in a kernel, with a thread for each pixel. Stay inside your buffers, and
 * free all the device memory that you allocate.
 */
#include "helper.h"

// TODO: a kernel

void make_grey(uint8_t *grey, const uint8_t *rgb, size_t pixels)
{
    // TODO: allocate, copy in, launch, copy out, and free
    (void)grey, (void)rgb, (void)pixels;
}

/**
 * ::: hint
 * A kernel cannot follow `rgb` or `grey`, so each needs a twin on the device. How many
 * bytes has each? They are not the same size.
 * :::
 *
 * ::: hint
 * Count threads in pixels, not in bytes. If thread `i` writes `grey[i]`, which three
 * bytes does it read? And which threads must do nothing?
 * :::
 *
 * ::: hint
 * Pixel `i` starts at `rgb[3 * i]`. The host makes two calls of `cudaMalloc`, copies
 * `3 * pixels` bytes in, launches `pixels / 256 + 1` blocks of 256 threads, copies
 * `pixels` bytes out, and makes two calls of `cudaFree`.
 * :::
 */
