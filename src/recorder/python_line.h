/* Finds the line of Python that the calling thread is running. */
#ifndef RECORDER_PYTHON_LINE_H
#define RECORDER_PYTHON_LINE_H

#include "observe/process_record.h"

/* Returns true if the process is Python. It asks the loader, so no lock may be held. */
bool find_python(void);
/* Returns the innermost line outside installed packages, or the empty text. */
Text python_line(void);

#endif
