/* Ctrl-C and its kin while measuring. They are noted rather than fatal, so that samples get saved
 * and hooks clean up. Ctrl-Z also stops what a launcher is running. */
#ifndef MEASURE_SIGNALS_H
#define MEASURE_SIGNALS_H

#include <sys/types.h>

void signals_catch(void);
/* The first signal that asked us to end, or 0. */
int signals_caught(void);
int signals_count(void);
/* The launcher that is running something now; 0 for none. */
void signals_set_busy_launcher(pid_t launcher);

#endif
