# The tests of a cross-build, or of a build with a sanitizer or coverage. They need no nvcc.
include(../support.cmake)
add_simulated_tests(12 12)
add_simulated_tests(13 13)
