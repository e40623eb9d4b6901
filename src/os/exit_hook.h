/* Runs our code during exit, ahead of the program's own exit handlers. */
#ifndef OS_EXIT_HOOK_H
#define OS_EXIT_HOOK_H

#include <stdbool.h>

/* Set in a plug-in that links the runtime statically. */
extern bool code_may_be_unloaded;

/* Runs it at exit or unloading, before the handlers that have been registered so far, but not in a
   forked child. Only the first successful call counts. */
bool run_at_exit(void (*run)(void *), void *data);
/* Runs it when this thread ends or calls exit, before all exit handlers and static destructors. It
   does nothing before glibc 2.18, or if it would keep a plug-in from being unloaded. Only a
   thread's first call counts. */
void run_first_at_exit(void (*run)(void *));
/* True in a child of the process that called run_at_exit. */
bool is_forked_child(void);

#endif
