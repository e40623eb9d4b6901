/* A folder beside the output, in which the image is built. It is removed however the command ends.
 */
#ifndef IMAGE_WORKSPACE_H
#define IMAGE_WORKSPACE_H

/* Returns its absolute path. */
const char *open_workspace(const char *output);

/* On a terminal, it replaces the step before. "" clears it. */
void show_progress(const char *step);

/* Prints the message, and exits with STATUS_UNHEALTHY. */
_Noreturn void give_up(const char *message);
/* The same, with errno's text after `doing` and `path`. */
_Noreturn void give_up_on(const char *doing, const char *path);
/* Gives up if a signal has asked the command to end. */
void stop_if_interrupted(void);
/* Runs a tool, and gives up if it fails. */
void run_tool(const char *const arguments[]);
/* Returns the path, and gives up if it fails. */
const char *write_file(const char *path, const char *text);

#endif
