// __device__, __constant__ and __managed__ variables, which stay where the compiler put them.
#include "runtime.h"

// As a variable's device. It matches none, so that each use comes to sim_use_variable.
enum { UNCHANGED = SIM_DEVICES };

int sim_declare_variable(const volatile void *base, size_t bytes, const char *name,
                         SimVariable kind)
{
    static const Space spaces[] = {DEVICE, CONSTANT, MANAGED};
    Region *variable = sim_adopt((void *)base, bytes, spaces[kind], (Site){0});
    variable->name = name;
    if (variable->space != MANAGED)
        variable->device = UNCHANGED;
    return 0;
}

// One copy serves all devices for as long as none of them changes it.
void sim_use_variable(Region *variable, int device, bool changes, Code code)
{
    if (variable->space == MANAGED)
        return;
    variable->users |= 1U << device;
    if (changes)
        variable->device = device;
    if (variable->device != UNCHANGED && variable->users != 1U << device)
        sim_lacks(code,
                  "a copy of each __device__ or __constant__ variable for each device");
}
