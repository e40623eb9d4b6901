cmake_minimum_required(VERSION 3.21)
project(cudart-lite VERSION 0.1.0 LANGUAGES C)

option(BUILD_TESTING "Build the tests, the demo and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(CUDART_LITE_WERROR "Treat compiler warnings as errors" OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/runtime.cmake)
include(cmake/toolkit.cmake)
find_package(Threads REQUIRED)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra $<$<BOOL:${CUDART_LITE_WERROR}>:-Werror>)

add_runtime(cudart_lite 13)
add_runtime(cudart_lite_12 12)

install(DIRECTORY include/ DESTINATION include)
# In a folder of their own, where they hide NVIDIA's headers only from those who ask.
install(DIRECTORY compat/include/ DESTINATION include/cudart-lite)
install(FILES LICENSE DESTINATION share/doc/cudart-lite)

if(BUILD_TESTING)
  enable_language(CXX)
  set(CMAKE_CXX_STANDARD 17)
  enable_testing()
  include(cmake/vendor_programs.cmake)
  add_subdirectory(examples)
  add_subdirectory(bench)
  add_subdirectory(tests)
  if(CUDA_12_ROOT)
    use_cuda_12()
    add_subdirectory(bench cuda12/bench)
    add_subdirectory(tests cuda12/tests)
  endif()
endif()
