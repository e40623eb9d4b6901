#include "unit_library.h"

Units library_units;
