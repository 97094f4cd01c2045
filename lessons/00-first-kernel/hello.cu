#include <stdio.h>

__global__ void hello(void)
{
    printf("hello from block %u, thread %u\n", blockIdx.x, threadIdx.x);
}

int main(void)
{
    hello<<<2, 3>>>();                      // 2 blocks of 3 threads
    cudaError_t error = cudaGetLastError(); // did the kernel start?
    if (error == cudaSuccess)
        error = cudaDeviceSynchronize(); // did it finish?
    puts(cudaGetErrorString(error));
    return error != cudaSuccess;
}
