/* Passes the signals that this process gets on to the program, once each. */
#ifndef REPORT_SIGNALS_H
#define REPORT_SIGNALS_H

#include <stdbool.h>

/* Call before the program is forked. Returns a descriptor that is readable when a signal has come,
   or -1. */
int catch_signals(void);
/* For the child: gives it the mask and the actions that this process began with. */
void restore_signals(void);
/* Call once the program runs. `command` is its words, among this process's own. */
void start_witness(char **command);
void pass_on_signals(int signals, int program);
/* Drops those that were meant for the program. A new one can end this process. */
void release_signals(void);

/* Ends this process in the way that the program ended. */
int end_like(int status);

#endif
