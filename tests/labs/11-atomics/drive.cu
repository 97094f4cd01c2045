#include "trial_layout.h"
#include "worker.h"

void tally_sales(long long *d_totals, int *d_largest, unsigned regions,
                 const unsigned *d_region, const int *d_amount, size_t n);

void drive(Trial *trial)
{
    const unsigned *d_region = (unsigned *)on_device(trial, REGION);
    const int *d_amount = (int *)on_device(trial, AMOUNT);
    long long *d_totals = (long long *)on_device(trial, TOTALS);
    int *d_largest = (int *)on_device(trial, LARGEST);
    WATCH(tally_sales(d_totals, d_largest, (unsigned)trial->number[REGIONS], d_region,
                      d_amount, (size_t)trial->number[SALES]));
}
