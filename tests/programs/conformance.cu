// What CUDA returns, and when. Both backends must print tests/conformance.txt. The
// argument names one part, since a crashed kernel spoils the rest of a process.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))
#define LAUNCH(...)                                                                      \
    (__VA_ARGS__, printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(cudaGetLastError())))

__constant__ int table[4];
__global__ void nothing(void) {}
__global__ void __launch_bounds__(64) bounded(void) {}

__global__ void store(int *p)
{
    *p = 7;
}

__global__ void slow_store(int *p)
{
    for (const long long start = clock64(); clock64() - start < 400000000;)
        continue;
    *p = 7;
}

__global__ void with_shared(int *out)
{
    __shared__ int fixed[1000];
    extern __shared__ int sized[];
    fixed[threadIdx.x] = 1;
    __syncthreads();
    sized[threadIdx.x] = fixed[out[0]];
    __syncthreads();
    out[1] = sized[out[0]];
}

__global__ void only_dynamic(int *out)
{
    extern __shared__ int sized[];
    sized[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = sized[255 - threadIdx.x];
}

__global__ void give_up(bool by_assert)
{
    assert(!by_assert);
    __trap();
}

static int *d, *pinned, *pageable;

// clang-format off
static void launches(void)
{
    LAUNCH(nothing<<<1, 1024>>>());
    LAUNCH(nothing<<<1, 1025>>>());
    LAUNCH(nothing<<<1, dim3(32, 32, 2)>>>());
    LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
    LAUNCH(nothing<<<1, 0>>>());
    LAUNCH(nothing<<<0, 1>>>());
    LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
    LAUNCH(nothing<<<2147483648U, 1>>>());
    LAUNCH(nothing<<<1, 1, 49152>>>());
    LAUNCH(nothing<<<1, 1, 49153>>>());
    LAUNCH(with_shared<<<1, 1, 45153>>>(d));
    LAUNCH(bounded<<<1, 65>>>());
    SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
    LAUNCH(nothing<<<1, 1, 65536>>>());
    SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    nothing<<<0, 1>>>();
    nothing<<<1, 1>>>();
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaPeekAtLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, with_shared);
    printf("static shared bytes: %zu\n", attributes.sharedSizeBytes);
    cudaFuncGetAttributes(&attributes, bounded);
    printf("bounded threads: %d\n", attributes.maxThreadsPerBlock);
}
// clang-format on

static void copies(void)
{
    SHOW(cudaMemcpy(table, pageable, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(pageable, table, 16, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(d, table, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(table, 0, 16));
    SHOW(cudaMemcpy(pinned, d, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(d + 4, d, 16, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(d, pinned, 16, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpyToSymbol(table, d, 16));
    SHOW(cudaMemcpyToSymbol(table, pageable, 16, 8));
    SHOW(cudaMemcpy2D(d, 8, pageable, 16, 16, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(d, pageable, 16, (cudaMemcpyKind)7));
    pinned[0] = 42;
    SHOW(cudaMemcpyToSymbolAsync(table, pinned, 4, 8));
    SHOW(cudaMemcpyFromSymbolAsync(pinned + 1, table, 4, 8));
    SHOW(cudaDeviceSynchronize());
    printf("through the symbol: %d\n", pinned[1]);
}

static void memory(void)
{
    int *p = d;
    SHOW(cudaMalloc(&p, (size_t)1 << 50));
    SHOW(cudaMalloc(&p, 0));
    printf("no bytes give NULL: %d\n", p == NULL);
    SHOW(cudaGetLastError());
    SHOW(cudaMemcpy(d, pageable, 4001, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(pageable, d, 4001, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(pageable, d, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(d, pageable, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(d, pageable, 4, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(d, d + 1, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(pinned, d, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(d, pageable, 4, cudaMemcpyDefault));
    SHOW(cudaMemcpy(d, NULL, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(d, 0, 4001));
    SHOW(cudaMemset(pageable, 0, 4));
    SHOW(cudaMemcpyToSymbol(table, pageable, 16));
    SHOW(cudaMemcpyToSymbol(table, pageable, 20));
    SHOW(cudaMemcpyToSymbol(pageable, pageable, 4));
    SHOW(cudaHostRegister(pageable, 8192, 0));
    SHOW(cudaHostRegister(pageable, 8192, 0));
    SHOW(cudaHostUnregister(pageable));
    SHOW(cudaHostUnregister(pageable));
    SHOW(cudaFree(NULL));
    SHOW(cudaFree(d + 1));
    SHOW(cudaFree(pageable));
    SHOW(cudaFreeHost(pageable));
    SHOW(cudaFreeHost(d));
    SHOW(cudaFree(d));
    SHOW(cudaFree(d));
    SHOW(cudaSetDevice(99));
}

static void streams(void)
{
    cudaStream_t stream, apart;
    cudaEvent_t start, stop, unused, untimed;
    float ms;
    cudaStreamCreate(&stream);
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    cudaEventCreate(&start), cudaEventCreate(&stop), cudaEventCreate(&unused);
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    cudaEventRecord(start, stream);
    slow_store<<<1, 1, 0, stream>>>(d);
    cudaEventRecord(stop, stream);
    cudaEventRecord(untimed, stream);
    SHOW(cudaStreamQuery(stream));
    SHOW(cudaStreamQuery(apart));
    SHOW(cudaEventQuery(stop));
    SHOW(cudaEventQuery(unused));
    SHOW(cudaEventElapsedTime(&ms, start, stop));
    SHOW(cudaGetLastError());
    SHOW(cudaStreamSynchronize(0));
    SHOW(cudaStreamQuery(stream));
    SHOW(cudaEventElapsedTime(&ms, start, stop));
    SHOW(cudaEventElapsedTime(&ms, start, unused));
    SHOW(cudaEventElapsedTime(&ms, start, untimed));

    slow_store<<<1, 1, 0, apart>>>(d + 1);
    SHOW(cudaMemcpy(pageable, d, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaStreamQuery(apart));
    SHOW(cudaMemcpyAsync(pageable, d + 1, 4, cudaMemcpyDeviceToHost, apart));
    printf("a pageable download has waited: %d\n", *pageable);
    slow_store<<<1, 1, 0, stream>>>(pinned);
    while (cudaStreamQuery(stream) == cudaErrorNotReady)
        continue;
    printf("a kernel wrote pinned memory: %d\n", *pinned);
}

static void aftermath(void)
{
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaMalloc(&d, 4));
}

int main(int argc, char **argv)
{
    const char *part = argc > 1 ? argv[1] : "";
    cudaMalloc(&d, 4000);
    cudaMallocHost(&pinned, 4000);
    pageable = (int *)calloc(1, 8192);
    printf("[%s]\n", part);
    if (strcmp(part, "launches") == 0)
        launches();
    else if (strcmp(part, "memory") == 0)
        memory();
    else if (strcmp(part, "copies") == 0)
        copies();
    else if (strcmp(part, "streams") == 0)
        streams();
    else if (strcmp(part, "overrun") == 0)
        store<<<1, 1>>>(d + 1000), store<<<1, 1>>>(d + 1000 + (1 << 18)), aftermath();
    else if (strcmp(part, "null") == 0)
        store<<<1, 1>>>(NULL), aftermath();
    else if (strcmp(part, "misaligned") == 0)
        store<<<1, 1>>>((int *)((char *)d + 1)), aftermath();
    else if (strcmp(part, "no-shared-size") == 0)
        only_dynamic<<<1, 256>>>(d), aftermath();
    else if (strcmp(part, "assert") == 0 || strcmp(part, "trap") == 0)
        give_up<<<1, 1>>>(part[0] == 'a'), aftermath();
    return 0;
}
