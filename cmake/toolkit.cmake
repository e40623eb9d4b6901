# Finds NVIDIA's driver headers, which are all that the library needs. FindCUDAToolkit would insist
# on more, and older releases of it do not know the layout of NVIDIA's wheels.
set(toolkit_roots ${CUDAToolkit_ROOT} $ENV{CUDAToolkit_ROOT} $ENV{CUDA_HOME} $ENV{CUDA_PATH})
find_program(nvcc_on_path nvcc NO_CACHE)
if(nvcc_on_path)
  file(REAL_PATH ${nvcc_on_path} nvcc_on_path)
  cmake_path(GET nvcc_on_path PARENT_PATH nvcc_folder)
  list(APPEND toolkit_roots ${nvcc_folder}/..)
endif()
list(APPEND toolkit_roots /usr/local/cuda)

find_path(CUDA_INCLUDE_DIR cudaTypedefs.h HINTS ${toolkit_roots}
  PATH_SUFFIXES include targets/x86_64-linux/include targets/sbsa-linux/include
    nvidia/cu13/include)
if(CUDA_INCLUDE_DIR)
  file(STRINGS ${CUDA_INCLUDE_DIR}/cuda.h is_cuda_13 REGEX "^#define CUDA_VERSION 13[0-9][0-9][0-9]")
endif()
if(NOT is_cuda_13)
  unset(CUDA_INCLUDE_DIR CACHE)
  message(FATAL_ERROR "The headers of CUDA 13 were not found. Name a toolkit with "
    "-DCUDAToolkit_ROOT=DIR, or run `make demo`, which fetches them.")
endif()
