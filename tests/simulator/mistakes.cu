// One mistake of each kind that the simulator must name. `mistakes NAME` makes it, and
// `mistakes NAME fixed` does not. A comment "NAME: text" marks the line to be reported.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 256, BYTES = N * sizeof(int) };
#define FULL 0xffffffff
#define MISTAKE(name) if (strcmp(wanted, name) == 0)

__device__ int counters[N], neighbour;

// NOLINTBEGIN(bugprone-branch-clone, clang-analyzer-unix.Malloc): the mistakes are meant
// clang-format off
__global__ void one_past(int *a, int last) { a[threadIdx.x ? 0 : last] += !threadIdx.x; } // global-overrun: read of 4 bytes out of bounds
__global__ void one_before(int *a, int first) { a[first] = 1; } // global-underrun: write of 4 bytes out of bounds
__global__ void past_variable(int last) { counters[last] = neighbour; } // variable-overrun: write of 4 bytes out of bounds
__global__ void touch(int *a) { a[threadIdx.x] = 1; } // use-after-free: write of 4 bytes after the buffer was freed
__global__ void follow(int *a) { a[threadIdx.x] = 2; } // host-pointer: write through a host pointer
__global__ void widen(int *a, int at) { const int4 v = *(int4 *)(a + at); a[9] = v.x; } // misaligned: misaligned access
__global__ void copy(int *to, const int *from) { to[threadIdx.x] = from[threadIdx.x]; } // unwritten-global: read of memory that nothing wrote
__global__ void use(int *to, const int *from) { to[threadIdx.x] = from[threadIdx.x]; } // two-streams: race.*write
__global__ void set(int *a) { a[threadIdx.x] = 3; }

__global__ void past_shared(int *a, int last)
{
    __shared__ int first[64], second[64];
    second[0] = 0;
    first[last] = 1; // shared-overrun: write of 4 bytes out of bounds
    *a = second[0];
}

__global__ void sized(int *a)
{
    extern __shared__ int s[];
    a[threadIdx.x] = s[threadIdx.x] = 1; // dynamic-overrun: write of 4 bytes out of bounds
}

__global__ void half_filled(int *a, bool fixed)
{
    __shared__ int s[N];
    if (blockIdx.x == 0 || threadIdx.x < N / 2 || fixed)
        s[threadIdx.x] = 1;
    __syncthreads();
    atomicAdd(a, s[N - 1 - threadIdx.x]); // unwritten-shared: read of memory that nothing wrote
}

__global__ void mirror(int *a, bool fixed)
{
    __shared__ int s[N];
    s[threadIdx.x] = a[threadIdx.x];
    if (fixed) __syncthreads();
    a[threadIdx.x] = s[N - 1 - threadIdx.x]; // missing-barrier: race.*write at .*mistakes.cu:[0-9]+
}

__global__ void reuse_tile(int *a, bool fixed)
{
    __shared__ int s;
    for (int round = 0; round < 2; round++) {
        if (threadIdx.x == N - 1) s = round;
        __syncthreads();
        a[threadIdx.x] += s; // second-barrier: race
        if (fixed) __syncthreads();
    }
}

__global__ void lockstep(int *a, bool fixed)
{
    volatile __shared__ int s[32];
    s[threadIdx.x] = 1;
    if (fixed) __syncwarp();
    a[threadIdx.x] = s[threadIdx.x ^ 1]; // within-warp: race
}

__global__ void count(int *a, bool fixed)
{
    if (fixed) atomicAdd(a, 1);
    else *a += 1; // lost-update: race
}

__global__ void bytes(char *a, int shift) { a[(threadIdx.x + 1) >> shift] = (char)threadIdx.x; } // byte-race: race

__global__ void clear_then_add(int *a, bool fixed)
{
    if (threadIdx.x == 0) *a = 0;
    if (fixed) __syncthreads();
    atomicAdd(a, 1); // clear-race: race
}

__global__ void last_block(int *a, bool fixed)
{
    a[1 + blockIdx.x] = 5;
    if (fixed) __threadfence();
    if (atomicAdd(a, 1) == 1)
        a[9] = a[1] + a[2]; // missing-fence: race
}

__global__ void leave_early(int n)
{
    if ((int)threadIdx.x >= n) return;
    __syncthreads(); // early-exit: not every thread of the block reaches this barrier
}

__global__ void two_barriers(int n)
{
    if ((int)threadIdx.x < n)
        __syncthreads(); // split-barrier: not every thread of the block reaches this barrier
    else
        __syncthreads();
}

__global__ void narrow_mask(int *a, unsigned mask) { a[threadIdx.x] = __shfl_xor_sync(mask, 1, 1); } // narrow-mask: wrong mask.*not in the mask

__global__ void wide_mask(int *a, unsigned mask)
{
    if (threadIdx.x < 16)
        a[threadIdx.x] = __shfl_xor_sync(mask, 1, 1); // wide-mask: wrong mask.*never makes this call
    __syncthreads();
}

__global__ void wait_for(volatile int *a, int value)
{
    while (*a != value) {} // deadlock: deadlock
}

__global__ void wait_counting(int *a, int value)
{
    for (int tries = 0; atomicAdd(a, 0) != value; tries++) {} // counting-deadlock: deadlock
}

static void *address_of_counters(void)
{
    void *address;
    cudaGetSymbolAddress(&address, counters);
    return address;
}

int main(int argc, char **argv)
{
    const char *wanted = argc > 1 ? argv[1] : "";
    const bool fixed = argc > 2;
    int *a, *fresh, *pinned, *managed, host[N] = {0};
    cudaMalloc(&a, BYTES), cudaMalloc(&fresh, BYTES), cudaMemset(a, 0, BYTES);
    cudaMallocHost(&pinned, BYTES), cudaMallocManaged(&managed, BYTES);
    cudaStream_t one, two;
    cudaStreamCreate(&one), cudaStreamCreate(&two);

    MISTAKE("global-overrun") one_past<<<1, 1>>>(a, N - fixed);
    MISTAKE("global-underrun") one_before<<<1, 1>>>(a, fixed - 1);
    MISTAKE("variable-overrun") past_variable<<<1, 1>>>(N - fixed);
    MISTAKE("shared-overrun") past_shared<<<1, 1>>>(a, 64 - fixed);
    MISTAKE("dynamic-overrun") sized<<<1, N, fixed ? BYTES : N>>>(a);
    MISTAKE("use-after-free") cudaFree(fixed ? a : fresh), touch<<<1, N>>>(fresh);
    MISTAKE("misaligned") widen<<<1, 1>>>(a, fixed ? 4 : 2);
    MISTAKE("host-pointer") follow<<<1, N>>>(fixed ? a : host);
    MISTAKE("device-pointer") printf("%d\n", *(fixed ? host : a)); // device-pointer: read of device memory, in host code
    MISTAKE("libc-copy") memcpy(fixed ? pinned : a, host, BYTES); // libc-copy: write of device memory, in host code
    MISTAKE("libc-file") fwrite(fixed ? host : a, 1, 4, tmpfile()); // libc-file: read of device memory, in host code
    MISTAKE("unwritten-global") cudaMemcpy(fresh, a, BYTES - 4 * !fixed, cudaMemcpyDefault), copy<<<1, N>>>(a, fresh);
    MISTAKE("unwritten-shared") half_filled<<<2, N>>>(a, fixed);
    MISTAKE("missing-barrier") mirror<<<1, N>>>(a, fixed);
    MISTAKE("second-barrier") reuse_tile<<<1, N>>>(a, fixed);
    MISTAKE("within-warp") lockstep<<<1, 32>>>(a, fixed);
    MISTAKE("lost-update") count<<<2, 1>>>(a, fixed);
    MISTAKE("byte-race") bytes<<<1, 8>>>((char *)a, !fixed);
    MISTAKE("clear-race") clear_then_add<<<1, N>>>(a, fixed);
    MISTAKE("missing-fence") last_block<<<2, 1>>>(a, fixed);
    MISTAKE("early-exit") leave_early<<<1, N>>>(N - !fixed);
    MISTAKE("split-barrier") two_barriers<<<1, N>>>(N - !fixed);
    MISTAKE("narrow-mask") narrow_mask<<<1, 32>>>(a, fixed ? FULL : 0xffff);
    MISTAKE("wide-mask") wide_mask<<<1, 32>>>(a, fixed ? 0xffff : FULL);
    MISTAKE("deadlock") wait_for<<<2, N>>>(a, !fixed);
    MISTAKE("counting-deadlock") wait_counting<<<1, 4>>>(a, !fixed);
    MISTAKE("refused-launch") set<<<1, fixed ? N : 2048>>>(a); // refused-launch: launch of set was refused
    MISTAKE("wrong-direction") cudaMemcpy(host, a, 4, fixed ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice); // wrong-direction: cudaMemcpy expects its destination on the device
    MISTAKE("wrong-free") free(fixed ? NULL : pinned); // wrong-free: free of memory that belongs to CUDA
    MISTAKE("two-streams") set<<<1, N, 0, one>>>(fresh), use<<<1, N, 0, fixed ? one : two>>>(a, fresh);
    MISTAKE("early-read") {
        cudaMemcpyAsync(pinned, a, BYTES, cudaMemcpyDeviceToHost, one);
        cudaStreamSynchronize(fixed ? one : two);
        printf("%d\n", pinned[7]); // early-read: race.*this read and the write
    }
    MISTAKE("early-managed") {
        set<<<1, N>>>(managed);
        if (fixed) cudaDeviceSynchronize();
        managed[7] = 1; // early-managed: race.*this write and the write
    }
    MISTAKE("variable-copy") cudaMemcpy(fixed ? address_of_counters() : counters, host, BYTES, cudaMemcpyHostToDevice); // variable-copy: destination is a device variable
    MISTAKE("variable-download") cudaMemcpyAsync(host, fixed ? address_of_counters() : counters, 4, cudaMemcpyDefault); // variable-download: source is a device variable
    MISTAKE("variable-fill") cudaMemset(fixed ? address_of_counters() : counters, 0, BYTES); // variable-fill: destination is a device variable
    MISTAKE("device-as-source") cudaMemcpy(pinned, fixed ? managed : a, 4, cudaMemcpyHostToDevice); // device-as-source: says host to device, but the source is device memory
    MISTAKE("device-as-target") cudaMemcpy(fixed ? managed : fresh, a, 4, cudaMemcpyDeviceToHost); // device-as-target: says device to host, but the destination is device memory
    MISTAKE("no-direction") cudaMemcpy(a, host, 4, (cudaMemcpyKind)(fixed ? 1 : 7)); // no-direction: 7, is no cudaMemcpyKind
    MISTAKE("narrow-pitch") cudaMemcpy2D(a, fixed ? 8 : 2, host, 8, 8, 2, cudaMemcpyHostToDevice); // narrow-pitch: wider than a pitch of 2
    MISTAKE("symbol-offset") cudaMemcpyToSymbol(counters, host, 4, fixed ? BYTES - 4 : BYTES + 4); // symbol-offset: overruns its symbol
    MISTAKE("foreign-stream") cudaSetDevice(!fixed), set<<<1, N, 0, one>>>(a); // foreign-stream: launch of set was refused.*device 0
    MISTAKE("default-in-capture") {
        cudaGraph_t graph;
        cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
        set<<<1, N, 0, fixed ? one : 0>>>(a); // default-in-capture: uses the default stream during a capture
        cudaStreamEndCapture(one, &graph);
    }
    return 0; // with no sync: the reports must come all the same
}
// NOLINTEND(bugprone-branch-clone, clang-analyzer-unix.Malloc)
