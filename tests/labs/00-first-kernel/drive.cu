#include "trial_layout.h"
#include "worker.h"

void make_grey(uint8_t *grey, const uint8_t *rgb, size_t pixels);

void drive(Trial *trial)
{
    uint8_t *grey = (uint8_t *)trial->buffer[GREY];
    const uint8_t *rgb = (const uint8_t *)trial->buffer[RGB];
    const size_t pixels = (size_t)trial->number[PIXELS];
    if (trial->number[EMPTY_FIRST])
        WATCH(make_grey(grey + pixels, rgb, 0)); // at the end, where any write shows
    WATCH(make_grey(grey, rgb, pixels));
}
