cmake_minimum_required(VERSION 3.21)
project(cudart-lite VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "An open CUDA runtime that takes the place of NVIDIA's libcudart")

option(BUILD_TESTING "Build the tests, the demo and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(CUDART_LITE_WERROR "Treat compiler warnings as errors" OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/layers.cmake)
include(cmake/linking.cmake)
include(cmake/runtime.cmake)
include(cmake/toolkit.cmake)
find_package(Threads REQUIRED)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra $<$<BOOL:${CUDART_LITE_WERROR}>:-Werror>)

# A wheel's data is laid out under the environment's prefix, as any installation is.
if(SKBUILD)
  set(INSTALL_ROOT ${SKBUILD_DATA_DIR}/)
endif()

# Every library that the command needs.
add_custom_target(libraries)
foreach(folder src/os src/driver src/observe src/staging src/hooks src/runtime compat src/front
    src/recorder src/preload src/cli)
  add_subdirectory(${folder})
endforeach()
add_runtime(cudart_lite 13)
add_runtime(cudart_lite_12 12)
add_dependencies(libraries cudart_lite cudart_lite_12)

include(packaging/packages.cmake)

# A project that fetches this one may have BUILD_TESTING on for tests of its own.
if(BUILD_TESTING AND PROJECT_IS_TOP_LEVEL)
  enable_testing()
  if(CMAKE_CROSSCOMPILING OR CMAKE_C_FLAGS MATCHES "-fsanitize|--coverage")
    add_subdirectory(tests/without_nvcc tests)
    return()
  endif()
  enable_language(CXX)
  set(CMAKE_CXX_STANDARD 17)
  include(cmake/vendor_programs.cmake)
  # What `make test` builds without a GPU. The target `all` adds the programs that need a GPU or
  # another toolkit's nvcc.
  add_custom_target(quick_tests)
  add_subdirectory(examples)
  add_subdirectory(bench)
  add_subdirectory(tests)
  if(CUDA_12_ROOT)
    use_cuda_12()
    add_subdirectory(bench cuda12/bench)
    add_subdirectory(tests cuda12/tests)
  else()
    set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
    add_simulated_tests(12 tests/simulated_12)
  endif()
  add_dependencies(quick_tests demo peers simulated_tests cudart_lite_static cudart_lite_12_static)
endif()
