#include "trial_layout.h"
#include "worker.h"

void tally_sales(long long *d_totals, int *d_largest, unsigned regions,
                 const unsigned *d_region, const int *d_amount, size_t n);

void drive(Trial *trial)
{
    const unsigned *d_region = (unsigned *)on_device_as(trial, REGION, "d_region");
    const int *d_amount = (int *)on_device_as(trial, AMOUNT, "d_amount");
    long long *d_totals = (long long *)on_device_as(trial, TOTALS, "d_totals");
    int *d_largest = (int *)on_device_as(trial, LARGEST, "d_largest");
    WATCH(tally_sales(d_totals, d_largest, (unsigned)trial->number[REGIONS], d_region,
                      d_amount, (size_t)trial->number[SALES]));
}
