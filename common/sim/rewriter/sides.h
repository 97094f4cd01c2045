#ifndef SIM_SIDES_H
#define SIM_SIDES_H

// Ends the program at a call from the device to the host, or the other way round.
void check_sides(void);

#endif
