// What happens when the program ends, by exit or by a crash.
#include "runtime.h"
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

// Work that nobody waited for still runs, for its mistakes. As on a GPU, what it prints
// is lost.
static void finish(void)
{
    fflush(NULL);
    if (sim_stack) {
        sim_report(sim_last_code, WRONG_SIDE,
                   "a kernel called exit, which only the host may do");
    } else if (sim_pending) {
        const int output = dup(STDOUT_FILENO);
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        sim_wait_for_device(-1);
        fflush(stdout);
        dup2(output, STDOUT_FILENO);
    }
    if (sim_report_count())
        _exit(EXIT_FAILURE);
}

// The hooks catch bad addresses in the user's own code. This is for the rest.
static void explain_crash(int number, siginfo_t *info, void *context)
{
    (void)context;
    const Region *region = number == SIGFPE ? NULL : sim_find(info->si_addr);
    if (sim_stack) {
        fprintf(stderr, "%s: error: %s, at or soon after this line\n",
                sim_line(sim_last_code),
                number == SIGFPE
                    ? "integer division by zero"
                    : "a thread crashed, or outgrew the simulator's 256 KiB stack");
        sim_note_thread();
    } else if (number == SIGFPE && info->si_code == FPE_INTDIV) {
        // The frame above a handler's is that of the function which it interrupted.
        const Site site = {(Code)info->si_addr, CALL_SITE.outer};
        fprintf(stderr, "%s: error: integer division by zero, in host code\n",
                sim_line(sim_user_code(site)));
    } else if (region) {
        fputs("simulator: error: a library function crashed on memory from CUDA\n",
              stderr);
        sim_note_region(region, info->si_addr);
    }
    raise(number);
}

// One is enough, as only one host thread runs at a time.
void sim_use_crash_stack(void)
{
    static char stack[1 << 17];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
}

__attribute__((constructor)) static void start(void)
{
    sim_use_crash_stack();
    const struct sigaction action = {.sa_sigaction = explain_crash,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    sigaction(SIGFPE, &action, NULL);
    atexit(finish);
}
