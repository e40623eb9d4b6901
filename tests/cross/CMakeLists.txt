# The tests that need no nvcc, for a build that runs under an emulator.
include(../support.cmake)
foreach(MAJOR 12 13)
  set(LIBRARY_FOLDER lib/cudart-lite/${MAJOR})
  string(REGEX REPLACE "_13" "" TAG _${MAJOR})
  set(TEST_PREFIX cuda${MAJOR}.)
  add_subdirectory(../c/simulated ${MAJOR})
endforeach()
