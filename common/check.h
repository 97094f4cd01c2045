/**
 * @file
 * Stopping with a clear message when CUDA, or the program itself, finds an error.
 */
#ifndef WARP_CHECK_H
#define WARP_CHECK_H

#include <cuda.h>
#include <cuda_runtime.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/** Exit statuses beside 0 (right) and `EXIT_FAILURE` (CUDA error or wrong result). */
enum ExitStatus {
    EXIT_USAGE = 2,      /**< The command line is wrong. */
    EXIT_CANNOT_RUN = 77 /**< The program needs something that this device lacks. */
};

/** Prints `file:line: error: message` to stderr and exits with `status`. */
__attribute__((noreturn, format(printf, 4, 5))) static inline void
fail_at(const char *file, int line, int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout); // keeps the two streams in order when they share a pipe
    fprintf(stderr, "%s:%d: error: ", file, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(status);
}

/** Exits with `status` and a `printf`-style message that names the caller's line. */
#define FAIL(status, ...) fail_at(__FILE__, __LINE__, status, __VA_ARGS__)

/** What usually lies behind an error, and what to do about it. */
static inline const char *error_advice(cudaError_t error)
{
    switch (error) {
    case cudaErrorInvalidValue:
        return "a wrong pointer, size or direction; after a launch, an empty grid, "
               "too big a block or too much shared memory";
    case cudaErrorInvalidSymbol:
        return "pass the __device__ or __constant__ variable itself, without &";
    case cudaErrorInvalidConfiguration:
        return "the grid or block is empty, or past the device's limits";
    case cudaErrorMemoryAllocation:
        return "the size is wrong, or earlier buffers were never freed";
    case cudaErrorIllegalAddress:
        return "an earlier kernel used a host pointer, NULL or an index far out of range";
    case cudaErrorMisalignedAddress:
        return "an earlier kernel used an address that is no multiple of its type's size";
    case cudaErrorAssert:
        return "an assert failed in an earlier kernel; its own message is above";
    case cudaErrorLaunchOutOfResources:
        return "the block needs too many registers; launch fewer threads per block";
    case cudaErrorNotReady:
        return "the work has not finished; synchronise on it first";
    case cudaErrorInvalidResourceHandle:
        return "the stream or event was destroyed, never recorded, or made without "
               "timing";
    case cudaErrorInvalidDevice:
        return "no device has that number; they count from 0";
    case cudaErrorNoDevice:
        return "no GPU is visible; check nvidia-smi and CUDA_VISIBLE_DEVICES, and on a "
               "cluster ask for a GPU node";
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
    case cudaErrorUnsupportedPtxVersion:
        return "the NVIDIA driver is missing or older than this toolkit; install a newer "
               "driver, or use an older toolkit. With no GPU here, run on a GPU node, or "
               "build with make BACKEND=sim";
    case cudaErrorNoKernelImageForDevice:
        return "the program was built for another GPU; rebuild it with make ARCH=native "
               "(nvcc -arch=native)";
    case cudaErrorSymbolNotFound:
        return "nothing has that name; a kernel keeps its own only with extern \"C\"";
    case cudaErrorHostMemoryAlreadyRegistered:
        return "part of the range is registered already; unregister it first";
    case cudaErrorStreamCaptureUnsupported:
    case cudaErrorStreamCaptureInvalidated:
    case cudaErrorStreamCaptureImplicit:
        return "a call during a capture waited, allocated, or used the default stream";
    case cudaErrorStreamCaptureUnjoined:
        return "a branch of the capture was never joined to the stream that began it";
    default:
        return "the fault may lie in earlier work; compute-sanitizer can find its line";
    }
}

/** Exits with status 1 unless a runtime-API result is success. Call it by #CHECK. */
static inline void check_runtime(cudaError_t result, const char *call, const char *file,
                                 int line)
{
    if (result != cudaSuccess)
        fail_at(file, line, EXIT_FAILURE, "%s returned %s\n  usual cause: %s", call,
                cudaGetErrorName(result), error_advice(result));
}

/** The same for a driver-API result. Only a program that has one needs libcuda. */
static inline void check_driver(CUresult result, const char *call, const char *file,
                                int line)
{
    if (result == CUDA_SUCCESS)
        return;
    const char *name = NULL;
    cuGetErrorName(result, &name);
    // The two APIs give the errors that they share the same numbers.
    fail_at(file, line, EXIT_FAILURE, "%s returned %s\n  usual cause: %s", call,
            name ? name : "an unknown error", error_advice((cudaError_t)result));
}

#ifdef __cplusplus
/** Lets C++ choose the check by the result's type, as `_Generic` does for C. */
static inline void check_result(cudaError_t result, const char *call, const char *file,
                                int line)
{
    check_runtime(result, call, file, line);
}

/** The driver API's half of that choice. */
static inline void check_result(CUresult result, const char *call, const char *file,
                                int line)
{
    check_driver(result, call, file, line);
}
#else
#define check_result(result, ...)                                                        \
    _Generic((result), CUresult                                                          \
             : check_driver, default                                                     \
             : check_runtime)(result, __VA_ARGS__)
#endif

/** Makes a runtime-API or driver-API call once, and exits with a message if it fails. */
#define CHECK(call) check_result((call), #call, __FILE__, __LINE__)

#endif
