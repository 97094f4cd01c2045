// Runs a lab's checks, and prints the score.
//
//   judge [--gpu] [--list] [--scores FILE] -- WORKER COMMAND...
//
// LAB_SEED, in hexadecimal, replaces the students' seed. --list prints each check's name
// and points. --scores writes name, points earned, points possible and the failure's
// first line, with tabs between. The status is 0 for full marks, 1 for less, and 2 for no
// score.
#include "checks.h"
#include "process.h"
#include <getopt.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Only a backstop: the simulator's step budget is what ends an endless loop.
enum { SECONDS_FOR_A_TRIAL = 20 };

// With the usual steps, enough for 65,535 blocks of 256. They take under a second.
enum { STEPS_FOR_A_LARGE_INPUT = 15000000 };

// A trial, as the student is told of it.
typedef struct {
    unsigned number; // counts the trials from 1
    char input[200], failure[400];
    const char *advice; // in place of the check's look_at
    Printed printed;
    Held leaked;
} Account;

static char *const *worker;
static uint64_t random_state;
static Trial trial;
static int buffer_count;
static Account now;
static Account reported, leaky; // the first trials with faults that no check has minded
static jmp_buf check_failed;

uint32_t draw_word(void)
{
    uint64_t x = random_state += 0x9e3779b97f4a7c15U;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93U;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93U;
    return (uint32_t)(x >> 32);
}

uint32_t draw_below(uint32_t limit)
{
    return draw_word() % limit;
}

float draw_float(void)
{
    return (float)(draw_word() >> 8) * 0x1p-24F;
}

Trial *new_trial(const char *format, ...)
{
    while (buffer_count > 0)
        free(trial.buffer[--buffer_count]);
    memset(&trial, 0, sizeof trial);
    static unsigned trials;
    now = (Account){.number = ++trials};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(now.input, sizeof now.input, format, arguments);
    va_end(arguments);
    return &trial;
}

void *add_buffer(size_t bytes)
{
    void *buffer = buffer_count < MOST_BUFFERS ? malloc(bytes + 1) : NULL;
    if (!buffer) {
        fputs("judge: no room for another buffer\n", stderr);
        exit(2);
    }
    trial.bytes[buffer_count] = bytes;
    return trial.buffer[buffer_count++] = memset(buffer, 0xff, bytes);
}

void fail_check(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(now.failure, sizeof now.failure, format, arguments);
    va_end(arguments);
    longjmp(check_failed, 1);
}

void fail_with_advice(const char *look_at, const char *format, ...)
{
    char failure[sizeof now.failure];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure, sizeof failure, format, arguments);
    va_end(arguments);
    now.advice = look_at;
    fail_check("%s", failure);
}

static const Observed *run_trial(bool may_meet_limit)
{
    static Observed observed;
    const NoReply trouble =
        run_worker(worker, SECONDS_FOR_A_TRIAL, &trial, &observed, &now.printed);
    if (trouble.at_limit && may_meet_limit)
        return NULL;
    if (trouble.text)
        fail_check("%s", trouble.text);
    if (observed.reports > 0 && !reported.number)
        reported = now;
    const Held left = now.leaked = observed.leaked;
    if ((left.buffers > 0 || left.streams > 0 || left.events > 0 || left.graphs > 0) &&
        !leaky.number)
        leaky = now;
    return &observed;
}

const Observed *attempt(void)
{
    return run_trial(false);
}

const Observed *attempt_on(size_t items)
{
    if (items <= LARGE_INPUT)
        return attempt();
    trial.extra_steps = STEPS_FOR_A_LARGE_INPUT;
    trial.uncounted = true;
    return run_trial(true);
}

static bool is_near(double got, double want, double tolerance)
{
    return got == want || fabs(got - want) <= tolerance; // infinities have no difference
}

void expect_value(const char *name, double got, double want, double tolerance)
{
    if (!is_near(got, want, tolerance))
        fail_check("%s is %.10g, expected %.10g", name, isnan(got) ? NAN : got, want);
}

void expect_element(const char *name, size_t i, double got, double want, double tolerance)
{
    if (is_near(got, want, tolerance))
        return;
    char element[80];
    snprintf(element, sizeof element, "%s[%zu]", name, i);
    expect_value(element, got, want, tolerance);
}

static void fail_by_report(void)
{
    fail_with_advice("the simulator's report above",
                     "the answer is right, but the simulator reported a mistake");
}

void expect_no_reports(const Observed *seen)
{
    if (seen->reports > 0)
        fail_by_report();
}

void expect_no_reports_so_far(void)
{
    if (reported.number) {
        now = reported;
        fail_by_report();
    }
}

static void expect_none_left(const char *what, int64_t left, const char *look_at)
{
    if (left > 0)
        fail_with_advice(look_at, "%s: %lld, expected none", what, (long long)left);
}

void expect_no_leaks_so_far(void)
{
    if (!leaky.number)
        return;
    now = leaky;
    expect_none_left("buffers not freed", now.leaked.buffers,
                     "a cudaFree or cudaFreeHost for each buffer, before every return");
    expect_none_left("streams not destroyed", now.leaked.streams,
                     "a cudaStreamDestroy for each stream, before every return");
    expect_none_left("events not destroyed", now.leaked.events,
                     "a cudaEventDestroy for each event, also for those from mark");
    expect_none_left("graphs not destroyed", now.leaked.graphs,
                     "both cudaGraphDestroy and cudaGraphExecDestroy");
}

void expect_kernel_work(const Observed *seen, size_t bytes)
{
    if (seen->total[DOWNLOAD].size > 0)
        fail_check("%zu bytes were copied to the host, expected none",
                   (size_t)seen->total[DOWNLOAD].size);
    expect_stored(seen, bytes);
}

static bool passes(const Check *check)
{
    now = (Account){0};
    if (setjmp(check_failed) == 0) {
        check->run();
        return true;
    }
    if (reported.number == now.number)
        reported.number = 0;
    if (leaky.number == now.number)
        leaky.number = 0;
    return false;
}

// Returns whether there was anything to show.
static bool quote(char *text)
{
    int shown = 0;
    for (char *line = strtok(text, "\n"); line && shown < 12; line = strtok(NULL, "\n"))
        if (strncmp(line, "simulator: this ", 16) != 0 && ++shown)
            printf("           | %s\n", line);
    return shown > 0;
}

static bool differ_only_in_numbers(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "0123456789.-");
        b += strspn(b, "0123456789.-");
        if (*a != *b || *a == '\0')
            return *a == *b;
    }
}

// An earlier check whose failure explains this one's, or NULL. The first check is the
// simplest. The simulator's checks are about how the work is done, whatever the input.
static const Check *earlier_cause(const Check *check, const Account *accounts)
{
    for (const Check *other = checks; other < check; other++) {
        const Account *then = &accounts[other - checks];
        const bool alike =
            differ_only_in_numbers(then->failure, now.failure) &&
            (check->where == SIMULATOR_ONLY || strcmp(then->input, now.input) == 0);
        if (then->failure[0] && (other == checks || alike))
            return other;
    }
    return NULL;
}

static void explain(const Check *check, const Check *cause)
{
    printf("           input: %s\n           %s\n", now.input, now.failure);
    const bool complained = quote(now.printed.errors);
    quote(now.printed.output);
    printf("           look at: ");
    if (now.advice)
        printf("%s\n", now.advice);
    else if (cause)
        printf("the check \"%s\", which failed too; mend that first\n", cause->name);
    else
        printf("%s%s\n", complained ? "the messages above; failing that, " : "",
               check->look_at);
}

static bool run_checks(uint64_t seed, bool on_gpu, FILE *scores)
{
    size_t count = 0;
    while (checks[count].name)
        count++;
    Account accounts[count + 1];
    memset(accounts, 0, sizeof accounts);
    int earned = 0, possible = 0;
    for (const Check *check = checks; check->name; check++) {
        if (on_gpu && check->where == SIMULATOR_ONLY) {
            printf("           %s: not checked here\n", check->name);
            continue;
        }
        random_state = seed + ((uint64_t)(check - checks) << 48);
        const bool passed = passes(check);
        const int points = passed ? check->points : 0;
        printf("%-4s %2d/%-2d %s\n", passed ? "ok" : "FAIL", points, check->points,
               check->name);
        accounts[check - checks] = now;
        if (!passed)
            explain(check, earlier_cause(check, accounts));
        if (scores)
            fprintf(scores, "%s\t%d\t%d\t%s\n", check->name, points, check->points,
                    now.failure);
        earned += points;
        possible += check->points;
    }
    printf("score: %d/%d, on %s\n", earned, possible,
           on_gpu ? "the GPU; the official score is the simulator's" : "the simulator");
    return earned == possible;
}

int main(int argc, char **argv)
{
    static const struct option known[] = {{"gpu", no_argument, NULL, 'g'},
                                          {"list", no_argument, NULL, 'l'},
                                          {"scores", required_argument, NULL, 's'},
                                          {NULL, 0, NULL, 0}};
    bool on_gpu = false;
    FILE *scores = NULL;
    for (int option; (option = getopt_long(argc, argv, "+", known, NULL)) != -1;) {
        if (option == 'l') {
            for (const Check *check = checks; check->name; check++)
                printf("%s\t%d\n", check->name, check->points);
            return 0;
        }
        on_gpu |= option == 'g';
        // "e" closes it for the worker, who must not write its own score.
        if (option == '?' || (option == 's' && !(scores = fopen(optarg, "we")))) {
            fputs("judge: a bad option, or a file that cannot be written\n", stderr);
            return 2;
        }
    }
    if (optind == argc) {
        fputs("judge: no worker command\n", stderr);
        return 2;
    }
    worker = argv + optind;
    const char *secret = getenv("LAB_SEED");
    const uint64_t seed = secret ? strtoull(secret, NULL, 16) : 1;
    unsetenv("LAB_SEED");
    unsetenv("SIM_COUNTS");
    if (!on_gpu) // the score must not depend on the student's own settings
        unsetenv("CUDA_VISIBLE_DEVICES");
    const bool full_marks = run_checks(seed, on_gpu, scores);
    return scores && fclose(scores) != 0 ? 2 : !full_marks;
}
