# The target `symbolizer`: libbacktrace for source lines, and the C++ runtime's demangler. Both are
# linked statically, so that the command still needs glibc alone.
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-libgcc-file-name
  OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET libgcc PARENT_PATH gcc_folder)

find_library(BACKTRACE_LIBRARY libbacktrace.a HINTS ${gcc_folder})
find_file(BACKTRACE_HEADER backtrace.h HINTS ${gcc_folder}/include)
find_library(DEMANGLER_LIBRARY libsupc++.a HINTS ${gcc_folder})
if(NOT BACKTRACE_LIBRARY OR NOT BACKTRACE_HEADER OR NOT DEMANGLER_LIBRARY)
  message(FATAL_ERROR "The build needs libbacktrace.a, backtrace.h and libsupc++.a. On Debian and "
    "Ubuntu they come with g++. Elsewhere, install libbacktrace and the static C++ library, and "
    "name their prefix in CMAKE_PREFIX_PATH, or use a release of cudart-lite.")
endif()

# A copy, since the rest of GCC's own headers must not reach another compiler or the linter.
configure_file(${BACKTRACE_HEADER} ${PROJECT_BINARY_DIR}/generated/symbolizer/backtrace.h COPYONLY)
add_library(symbolizer INTERFACE)
target_include_directories(symbolizer SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/generated/symbolizer)
target_link_libraries(symbolizer INTERFACE ${BACKTRACE_LIBRARY} ${DEMANGLER_LIBRARY})
