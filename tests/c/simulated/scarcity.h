/* Makes one of the library's own requests for memory or a thread fail. */
#ifndef TESTS_SCARCITY_H
#define TESTS_SCARCITY_H

/* After `spared` more of them. A negative number cancels it. */
void refuse_request(int spared);
/* The function that was refused since, or NULL. */
const char *refused_request(void);

#endif
