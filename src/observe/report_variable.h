/* How a process learns that it runs under `cudart-lite report`. */
#ifndef OBSERVE_REPORT_VARIABLE_H
#define OBSERVE_REPORT_VARIABLE_H

/* Names the abstract socket to which a process sends its record's descriptor. */
#define REPORT_VARIABLE "CUDART_LITE_REPORT_TO"
/* How that name ends if a trace is wanted. */
#define TRACE_SUFFIX "-trace"

#endif
