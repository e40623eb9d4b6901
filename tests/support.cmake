# What the tests of both majors share.
include_guard(GLOBAL)
add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE ${CMAKE_CURRENT_LIST_DIR}/c/support)
target_compile_definitions(test_support INTERFACE _GNU_SOURCE)
target_link_libraries(test_support INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
add_subdirectory(${CMAKE_CURRENT_LIST_DIR}/sim sim)
