// Whether an earlier access is sure to come before the running thread's next one.
#include "races.h"

uint32_t sim_time, sim_block_start, sim_barrier_time, sim_horizon;
Code sim_barrier_code;

// Each block of the running kernel so far.
static struct Block {
    uint32_t start, last_fence, last_signal;
} * blocks;
static size_t block_count, block_capacity;
static uint32_t last_block_fence;

// Up to what time a lane has seen the reads [0] and writes [1] of its warp's lanes: one
// time for the whole warp, and a table for syncs of part of it.
static uint32_t warp_seen[2][MOST_THREADS / WARP];
static uint32_t lane_seen[2][MOST_THREADS][WARP];

static uint32_t tick(void)
{
    if (sim_time + 1 == 1U << (64 - TIME_SHIFT))
        sim_lacks(sim_running ? sim_running->site.call : sim_last_code,
                  "room for more than 2^30 blocks, barriers and fences in a run");
    return ++sim_time;
}

uint32_t sim_races_begin_operation(uint32_t horizon)
{
    sim_block_start = sim_barrier_time = tick();
    sim_horizon = horizon < sim_time ? horizon : sim_time;
    sim_thread = 0;
    block_count = 0;
    return sim_time;
}

void sim_races_begin_block(void)
{
    sim_block_start = sim_barrier_time = tick();
    sim_barrier_code = 0;
    if (block_count == block_capacity)
        blocks = sim_grow(blocks, block_capacity++, sizeof *blocks);
    blocks[block_count++] = (struct Block){.start = sim_time};
}

void sim_races_barrier(Code code)
{
    sim_barrier_code = code;
    sim_barrier_time = tick();
}

// A shuffle or a vote is no memory barrier. But a lane's earlier reads are over.
void sim_races_warp_sync(unsigned warp, unsigned lanes, bool whole_warp,
                         bool orders_writes)
{
    tick();
    for (unsigned k = 0; k <= orders_writes; k++) {
        if (whole_warp) {
            warp_seen[k][warp] = sim_time;
            continue;
        }
        uint32_t(*rows)[WARP] = &lane_seen[k][(size_t)warp * WARP];
        for (unsigned other = 0; other < WARP; other++) {
            uint32_t seen = lanes >> other & 1 ? sim_time : 0;
            for (unsigned lane = 0; lane < WARP; lane++)
                if (lanes >> lane & 1 && rows[lane][other] > seen)
                    seen = rows[lane][other];
            for (unsigned lane = 0; lane < WARP; lane++)
                if (lanes >> lane & 1)
                    rows[lane][other] = seen;
        }
    }
}

void sim_fence(bool beyond_block)
{
    sim_require_device(CALLER);
    last_block_fence = tick();
    if (beyond_block)
        blocks[block_count - 1].last_fence = sim_time;
}

void sim_races_signal(void)
{
    blocks[block_count - 1].last_signal = sim_time;
}

bool sim_block_has_fenced(void)
{
    return last_block_fence > sim_block_start;
}

size_t sim_block_at(uint32_t time)
{
    size_t low = 0, high = block_count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(blocks[middle].start <= time ? &low : &high) = middle;
    }
    return low;
}

// A fence and a flag order things too. We ask only that the earlier block fenced after
// the access, and that this block has looked at some flag since: generous, to be sure of
// no false alarm.
bool sim_ordered(Stamp earlier, const Region *region)
{
    const uint32_t time = stamp_time(earlier);
    const unsigned thread = stamp_thread(earlier), wrote = stamp_kind(earlier) & WRITE;
    if (time < (region->space == SHARED ? sim_barrier_time : sim_horizon))
        return true;
    if (time < sim_running->start)
        return sim_precedes(sim_operation_at(time), sim_running);
    if (time >= sim_block_start && (time < sim_barrier_time || thread == sim_thread))
        return true;
    const uint32_t signalled = blocks[block_count - 1].last_signal;
    if (time < sim_block_start) {
        if (!signalled)
            return false;
        const struct Block *block = &blocks[sim_block_at(time)];
        return time < block->last_fence || (!wrote && time <= block->last_signal);
    }
    if (thread / WARP == sim_thread / WARP &&
        (time < warp_seen[wrote][thread / WARP] ||
         time < lane_seen[wrote][sim_thread][thread % WARP]))
        return true;
    return time < last_block_fence && time < signalled;
}
