/* Whether a surveyed program can run on our library. */
#ifndef CLI_FITNESS_H
#define CLI_FITNESS_H

#include "cli/survey.h"

typedef struct {
    const char *code;   /* for scripts; NULL if there is no obstacle */
    const char *reason; /* printed after the program's name; ends with the fix */
} Obstacle;

/* `major` is 0 if it is not known. */
Obstacle find_obstacle(const Survey *survey, int major);
/* True if it concerns the program alone, so that its plug-ins and children can use our runtime. */
bool spares_children(Obstacle obstacle);
/* True if the driver front serves the program in spite of it. */
bool front_overcomes(Obstacle obstacle);

#endif
