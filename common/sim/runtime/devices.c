// Three made-up GPUs. Neither the first nor the one with most SMs is the best.
#include "runtime.h"

typedef struct {
    const char *name;
    int major, minor, sm_count, clock_khz, threads_per_sm, blocks_per_sm;
    size_t most_shared;
} Kind;

static const Kind kinds[SIM_DEVICES] = {
    {"CPU simulator A", 8, 6, 4, 1500000, 1536, 16, 101376},
    {"CPU simulator B", 9, 0, 8, 1700000, 2048, 32, MOST_SHARED},
    {"CPU simulator C", 8, 0, 12, 1400000, 2048, 32, 166912}};

_Thread_local int sim_device;
static const Kind *visible[SIM_DEVICES];

// As in CUDA, the list ends at the first entry that names no device.
int sim_device_count(void)
{
    static int count = -1;
    if (count >= 0)
        return count;
    const char *list = getenv("CUDA_VISIBLE_DEVICES");
    list = list ? list : "0,1,2";
    for (count = 0; count < SIM_DEVICES;) {
        char *end;
        const long kind = strtol(list, &end, 10);
        if (end == list || kind < 0 || kind >= SIM_DEVICES)
            break;
        visible[count++] = &kinds[kind];
        list = end + (*end == ',');
    }
    return count;
}

static cudaError_t enter_device(int device, Code code)
{
    TRY(sim_enter(code));
    return device >= 0 && device < sim_device_count() ? cudaSuccess
                                                      : cudaErrorInvalidDevice;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    REQUIRE(count, cudaErrorInvalidValue);
    TRY(sim_enter(CALLER));
    *count = sim_device_count();
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device)
{
    TRY(sim_enter(CALLER));
    REQUIRE(device, cudaErrorInvalidValue);
    *device = sim_device;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    TRY(enter_device(device, CALLER));
    sim_device = device;
    return cudaSuccess;
}

struct cudaDeviceProp sim_properties(int device)
{
    const Kind *kind = visible[device];
    struct cudaDeviceProp properties = {
        .totalGlobalMem = DEVICE_BYTES,
        .totalConstMem = 65536,
        .sharedMemPerBlock = DEFAULT_SHARED,
        .sharedMemPerBlockOptin = kind->most_shared,
        .sharedMemPerMultiprocessor = kind->most_shared + RESERVED_SHARED,
        .major = kind->major,
        .minor = kind->minor,
        .multiProcessorCount = kind->sm_count,
        .warpSize = WARP,
        .regsPerBlock = 65536,
        .regsPerMultiprocessor = 65536,
        .maxThreadsPerBlock = MOST_THREADS,
        .maxThreadsDim = {MOST_THREADS, MOST_THREADS, MOST_BLOCK_Z},
        .maxGridSize = {MOST_GRID_X, MOST_GRID_YZ, MOST_GRID_YZ},
        .maxThreadsPerMultiProcessor = kind->threads_per_sm,
        .maxBlocksPerMultiProcessor = kind->blocks_per_sm,
        .memoryBusWidth = 64,
        .l2CacheSize = 1 << 20,
        .asyncEngineCount = 2,
        .concurrentKernels = 1,
        .canMapHostMemory = 1,
        .unifiedAddressing = 1,
        .managedMemory = 1,
        .concurrentManagedAccess = 1};
    snprintf(properties.name, sizeof properties.name, "%s", kind->name);
    return properties;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    TRY(enter_device(device, CALLER));
    REQUIRE(properties, cudaErrorInvalidValue);
    *properties = sim_properties(device);
    return cudaSuccess;
}

#define ATTRIBUTE_CASE(name, number, field)                                              \
    case cudaDevAttr##name:                                                              \
        *value = (int)properties.field;                                                  \
        return cudaSuccess;

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    TRY(enter_device(device, CALLER));
    REQUIRE(value, cudaErrorInvalidValue);
    const struct cudaDeviceProp properties = sim_properties(device);
    switch (attribute) {
        SIM_ATTRIBUTES(ATTRIBUTE_CASE)
    case cudaDevAttrClockRate:
    case cudaDevAttrMemoryClockRate:
        *value = visible[device]->clock_khz;
        return cudaSuccess;
    case cudaDevAttrComputeMode:
        *value = cudaComputeModeDefault;
        return cudaSuccess;
    }
    sim_lacks(CALLER, "this device attribute");
}

cudaError_t cudaDeviceSynchronize(void)
{
    TRY(sim_enter_context(CALLER));
    TRY(sim_capture_forbids(NULL, NULL, CALLER));
    return sim_result(sim_wait_for_device(sim_device));
}

cudaError_t cudaDeviceReset(void)
{
    TRY(sim_enter(CALLER));
    if (sim_wait_for_device(sim_device)) // a reset does not bring a crashed device back
        sim_sticky = cudaErrorDevicesUnavailable;
    sim_free_device_regions(CALL_SITE);
    return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    REQUIRE(version, cudaErrorInvalidValue);
    *version = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version)
{
    return cudaRuntimeGetVersion(version);
}
