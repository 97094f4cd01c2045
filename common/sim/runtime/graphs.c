// Stream capture and graphs. A graph is the list of calls that were captured, and a launch
// queues them again, with a hidden stream for each branch. So races show as in streams.
#include "runtime.h"
#include <pthread.h>

// A piece of work, an event's marker, or a wait for such a marker.
typedef struct Step {
    Operation operation; // first, for an event points at it
    const struct CUgraph_st *graph;
    unsigned branch;
    struct Step *awaited;
    bool joined;
    const Operation *queued; // by the latest launch
} Step;

// Graphs are never freed, so that a destroyed one can still be told.
typedef struct CUgraph_st {
    Step **steps;
    Stream **branches; // the first is the stream in which the capture began
    unsigned step_count, branch_count;
    int device;
    bool spoilt;
} Graph;

struct CUgraphExec_st {
    const Graph *graph;
    const Operation *end; // of its latest launch
    Stream *branches[];
};

static Graph *capture; // the one under way
static pthread_t capturer;
static size_t launch_count;

typedef struct {
    const void **handles;
    size_t count;
} Handles;
static Handles graphs, executables;

static void keep(Handles *live, const void *handle)
{
    live->handles = sim_grow(live->handles, live->count, sizeof handle);
    live->handles[live->count++] = handle;
    sim_holdings.graphs++;
}

static cudaError_t look_up(Handles *live, const void *handle, bool destroy, Code code)
{
    TRY(sim_enter_context(code));
    for (size_t i = live->count; handle && i-- > 0;) {
        if (live->handles[i] == handle) {
            live->handles[i] = destroy ? NULL : handle;
            sim_holdings.graphs -= destroy;
            return cudaSuccess;
        }
    }
    if (sim_report(code, REFUSAL, "the graph was destroyed, or never made"))
        sim_note("cure: check cudaStreamEndCapture and cudaGraphInstantiate, and destroy "
                 "a graph after its last use");
    return cudaErrorInvalidValue;
}

static cudaError_t refuse(cudaError_t error, Code code, const char *cure)
{
    // CUDA's own words for this one speak of "the legacy stream".
    const char *problem = error == cudaErrorStreamCaptureImplicit
                              ? "this call uses the default stream during a capture"
                              : cudaGetErrorString(error);
    if (sim_report(code, CAPTURE, "%s", problem))
        sim_note("cure: %s", cure);
    if (capture)
        capture->spoilt = true;
    return sim_result(error);
}

static int branch_of(const Stream *stream)
{
    for (unsigned b = 0; capture && b < capture->branch_count; b++)
        if (capture->branches[b] == stream)
            return (int)b;
    return -1;
}

static void add_branch(Stream *stream)
{
    capture->branches =
        sim_grow(capture->branches, capture->branch_count, sizeof(Stream *));
    capture->branches[capture->branch_count++] = stream;
}

static Step *add_step(const Stream *stream, Operation operation)
{
    Step *step = sim_alloc(sizeof *step);
    *step = (Step){
        .operation = operation, .graph = capture, .branch = (unsigned)branch_of(stream)};
    step->operation.captured = true;
    capture->steps = sim_grow(capture->steps, capture->step_count, sizeof(Step *));
    return capture->steps[capture->step_count++] = step;
}

void sim_capture_require_thread(Code code)
{
    if (capture && !pthread_equal(capturer, pthread_self()))
        sim_lacks(code, "CUDA calls from another host thread during a stream capture");
}

bool sim_capturing(const Stream *stream)
{
    return branch_of(stream) >= 0;
}

Operation *sim_capture(const Stream *stream, Operation operation)
{
    return &add_step(stream, operation)->operation;
}

void sim_capture_close(const Stream *stream, Code code)
{
    const int branch = branch_of(stream);
    if (branch == 0)
        sim_lacks(code, "the destruction of a stream whose capture has not ended");
    if (branch > 0)
        capture->branches[branch] = NULL;
}

cudaError_t sim_capture_use(const Stream *stream, Code code)
{
    for (unsigned b = 0; capture && stream->is_default && b < capture->branch_count; b++)
        if (capture->branches[b] && capture->branches[b]->blocking &&
            capture->device == stream->device)
            return refuse(cudaErrorStreamCaptureImplicit, code,
                          "pass the captured stream as the launch's fourth argument, or "
                          "as the last argument of an Async call");
    return sim_capturing(stream) && capture->spoilt ? cudaErrorStreamCaptureInvalidated
                                                    : cudaSuccess;
}

cudaError_t sim_capture_forbids(const Stream *stream, const Operation *event, Code code)
{
    if (event && event->captured)
        return refuse(((const Step *)event)->graph == capture ? cudaErrorCapturedEvent
                                                              : cudaErrorInvalidValue,
                      code, "a captured event is only an arrow; record it again outside");
    if (stream && stream->is_default)
        TRY(sim_capture_use(stream, code));
    return capture ? refuse(cudaErrorStreamCaptureUnsupported, code,
                            "allocate before the capture, and wait or free after it")
                   : cudaSuccess;
}

cudaError_t sim_capture_wait(Stream *stream, const Operation *event, Code code)
{
    if (!event->captured)
        return refuse(cudaErrorStreamCaptureIsolation, code,
                      "wait only for events that were recorded in this capture");
    if (((const Step *)event)->graph != capture)
        return sim_capture_forbids(NULL, event, code);
    if (stream->is_default || stream->device != capture->device)
        sim_lacks(code, "captures that spread to the default stream or another device");
    if (!sim_capturing(stream))
        add_branch(stream);
    add_step(stream, (Operation){0})->awaited = (Step *)event;
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, enum cudaStreamCaptureMode mode)
{
    ENTER_STREAM(stream, handle, CALLER);
    REQUIRE((unsigned)mode <= cudaStreamCaptureModeRelaxed, cudaErrorInvalidValue);
    REQUIRE(!sim_capturing(stream), cudaErrorIllegalState);
    if (capture)
        sim_lacks(CALLER, "two stream captures at once");
    if (!handle)
        return refuse(cudaErrorStreamCaptureUnsupported, CALLER,
                      "the default stream cannot be captured; create a stream");
    if (mode == cudaStreamCaptureModeRelaxed)
        sim_lacks(CALLER, "cudaStreamCaptureModeRelaxed");
    capture = sim_alloc(sizeof *capture);
    capture->device = stream->device;
    capturer = pthread_self();
    add_branch(stream);
    return cudaSuccess;
}

// Follows the arrows back from the end of the first branch. They must reach all the work.
static bool all_joined(const Graph *graph)
{
    bool *reached = sim_alloc(graph->branch_count * sizeof *reached), all = true;
    reached[0] = true;
    for (unsigned s = graph->step_count; s-- > 0;) {
        const Step *step = graph->steps[s];
        reached[step->branch] |= step->joined;
        if (step->awaited)
            step->awaited->joined |= reached[step->branch];
        all &= reached[step->branch] || !step->operation.run;
    }
    free(reached);
    return all;
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t *graph)
{
    ENTER_STREAM(stream, handle, CALLER);
    REQUIRE(graph, cudaErrorInvalidValue);
    *graph = NULL;
    REQUIRE(sim_capturing(stream), cudaErrorIllegalState);
    if (branch_of(stream) > 0)
        return refuse(cudaErrorStreamCaptureUnmatched, CALLER,
                      "end the capture in the stream that began it");
    Graph *ended = capture;
    capture = NULL;
    REQUIRE(!ended->spoilt, cudaErrorStreamCaptureInvalidated);
    if (!all_joined(ended))
        return refuse(cudaErrorStreamCaptureUnjoined, CALLER,
                      "record an event at the end of each branch, and make the first "
                      "stream wait for it");
    keep(&graphs, *graph = ended);
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                 unsigned long long flags)
{
    TRY(look_up(&graphs, graph, false, CALLER));
    REQUIRE(executable, cudaErrorInvalidValue);
    if (flags)
        sim_lacks(CALLER, "flags for cudaGraphInstantiate");
    cudaGraphExec_t made =
        sim_alloc(sizeof *made + graph->branch_count * sizeof(Stream *));
    made->graph = graph;
    for (unsigned b = 1; b < graph->branch_count; b++) {
        made->branches[b] = sim_open_stream(false, CALLER);
        made->branches[b]->device = graph->device;
    }
    keep(&executables, *executable = made);
    return cudaSuccess;
}

static void replay(Step *step, Stream *stream)
{
    if (step->awaited) {
        sim_merge(&stream->clock, &step->awaited->queued->clock);
        return;
    }
    Operation operation = step->operation;
    operation.captured = false;
    operation.work.graph_launch = launch_count;
    if (operation.details)
        operation.details = memcpy(sim_alloc(operation.detail_bytes), operation.details,
                                   operation.detail_bytes);
    if (operation.details && operation.run == sim_run_kernel)
        ((Launch *)operation.details)->counted = sim_wants_counts();
    step->queued = sim_enqueue(stream, operation);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t handle)
{
    ENTER_STREAM(stream, handle, CALLER);
    TRY(look_up(&executables, executable, false, CALLER));
    TRY(sim_capture_use(stream, CALLER));
    const Graph *graph = executable->graph;
    if (sim_capturing(stream) || stream->device != graph->device)
        sim_lacks(CALLER, "graph launches inside a capture, or on another device");
    if (executable->end) // it never overlaps itself
        sim_merge(&stream->clock, &executable->end->clock);
    launch_count++;
    executable->branches[0] = stream;
    for (unsigned s = 0; s < graph->step_count; s++)
        replay(graph->steps[s], executable->branches[graph->steps[s]->branch]);
    executable->end = sim_enqueue(stream, (Operation){0});
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    return sim_result(look_up(&graphs, graph, true, CALLER));
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable)
{
    TRY(look_up(&executables, executable, true, CALLER));
    for (unsigned b = 1; b < executable->graph->branch_count; b++)
        executable->branches[b]->open = false;
    free(executable);
    return cudaSuccess;
}

size_t sim_graph_count(void)
{
    return executables.count;
}
