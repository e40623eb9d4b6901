# What the tests of CUDA 12 and 13 share.
include_guard(GLOBAL)
add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE ${CMAKE_CURRENT_LIST_DIR}/c/support)
target_compile_definitions(test_support INTERFACE _GNU_SOURCE)
target_link_libraries(test_support INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
# For leak_check.h, in a program that has a sanitizer preloaded.
target_link_options(test_support INTERFACE LINKER:--export-dynamic-symbol=__lsan_is_turned_off)
add_subdirectory(${CMAKE_CURRENT_LIST_DIR}/sim sim)

# The library exports none of these functions, so tests that call them link a copy.
add_library(library_internals STATIC)
foreach(file os/cgroups os/cpu_quota os/headroom staging/cost_model cli/elf_file cli/text)
  target_sources(library_internals PRIVATE ${PROJECT_SOURCE_DIR}/src/${file}.c)
endforeach()
target_include_directories(library_internals PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_include_directories(library_internals PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(library_internals PRIVATE test_support)
set_target_properties(library_internals PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# Builds tests/c/simulated for both majors. simulated_tests_12 and simulated_tests_13 build one.
add_custom_target(simulated_tests)

# These tests are plain C, so they need no toolkit of that major.
function(add_simulated_tests MAJOR binary_folder)
  set(LIBRARY_FOLDER lib/cudart-lite/${MAJOR})
  string(REGEX REPLACE "_13" "" TAG _${MAJOR})
  set(TEST_PREFIX cuda${MAJOR}.)
  add_subdirectory(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/c/simulated ${binary_folder})
endfunction()
