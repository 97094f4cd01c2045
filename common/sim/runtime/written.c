// Which bytes have been written, and reads of the others. access.h has the common case.
#include "runtime.h"

void sim_mark_written(Region *region, size_t offset, size_t bytes, bool written)
{
    const size_t end = offset + bytes;
    while (region->written && offset < end) {
        uint8_t *bits = &region->written[offset / 8];
        if (offset % 8 == 0 && end - offset >= 8) {
            memset(bits, written ? 0xff : 0, (end - offset) / 8);
            offset += (end - offset) / 8 * 8;
        } else {
            const unsigned bit = 1U << offset++ % 8;
            *bits = (uint8_t)(written ? *bits | bit : *bits & ~bit);
        }
    }
}

size_t sim_count_written(const Region *region, size_t offset, size_t bytes)
{
    if (!region || !region->written)
        return bytes;
    size_t count = 0;
    for (const size_t end = offset + bytes; offset < end;) {
        const unsigned bits = region->written[offset / 8];
        const size_t run =
            offset % 8 == 0 && end - offset >= 8 && bits % 0xff == 0 ? 8 : 1;
        count += run * (bits >> offset % 8 & 1);
        offset += run;
    }
    return count;
}

// A copy of unwritten bytes is no mistake, but they are just as unwritten where they land.
void sim_pass_on_written(Region *to, size_t to_offset, const Region *from,
                         size_t from_offset, size_t bytes)
{
    const size_t count = sim_count_written(from, from_offset, bytes), half = bytes / 2;
    if (count == 0 || count == bytes) {
        sim_mark_written(to, to_offset, bytes, count > 0);
        return;
    }
    sim_pass_on_written(to, to_offset, from, from_offset, half);
    sim_pass_on_written(to, to_offset + half, from, from_offset + half, bytes - half);
}

// Reads of unwritten memory wait for the next sync. By then the writer may have turned
// up, and a race is the better explanation.
static struct Unwritten {
    Code code;
    Region region;
    const void *address;
    const char *kernel;
    char thread[96];
} * unwritten;
static size_t unwritten_count;

void sim_read_unwritten(const Region *region, const void *address, Code code)
{
    for (size_t i = 0; i < unwritten_count; i++)
        if (unwritten[i].code == code)
            return;
    unwritten = sim_grow(unwritten, unwritten_count, sizeof *unwritten);
    struct Unwritten *read = &unwritten[unwritten_count++];
    *read = (struct Unwritten){code, *region, address, sim_launched->kernel->name, ""};
    snprintf(read->thread, sizeof read->thread, "%s",
             sim_name_thread(sim_block_number(), sim_thread));
}

void sim_report_unwritten(void)
{
    for (size_t i = 0; i < unwritten_count; i++) {
        const struct Unwritten *read = &unwritten[i];
        if (!sim_report(read->code, UNWRITTEN, "read of memory that nothing wrote"))
            continue;
        sim_note("in kernel %s, %s", read->kernel, read->thread);
        sim_note_region(&read->region, read->address);
        sim_note(read->region.space == SHARED
                     ? "cure: shared memory starts as garbage in each block; write every "
                       "element that is read"
                     : "cure: cudaMalloc does not clear memory; copy the data in, or "
                       "cudaMemset it");
    }
    unwritten_count = 0;
}
