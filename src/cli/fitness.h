/* Whether a surveyed program can run on our library. */
#ifndef CLI_FITNESS_H
#define CLI_FITNESS_H

#include "survey.h"

typedef struct {
    const char *code;   /* for scripts; null when nothing stands in the way */
    const char *reason; /* follows the program's name, and ends with the fix */
} Obstacle;

/* `major` is 0 if it is not known. */
Obstacle find_obstacle(const Survey *survey, int major);

#endif
