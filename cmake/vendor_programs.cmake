# Builds ordinary CUDA programs: with NVIDIA's headers and compiler, linked to NVIDIA's runtime.
find_program(NVCC nvcc HINTS ${toolkit_roots} PATH_SUFFIXES bin REQUIRED)
find_library(VENDOR_RUNTIME libcudart.so.13 HINTS ${CUDA_INCLUDE_DIR}/..
  PATH_SUFFIXES lib64 lib REQUIRED)
cmake_path(GET VENDOR_RUNTIME PARENT_PATH VENDOR_LIBRARY_DIR)

# Further toolkits: the newest minor that the library covers, 12.9 and 12.0. The tests that need one
# are skipped without it.
foreach(root NEWEST_CUDA_ROOT CUDA_12_ROOT OLDEST_CUDA_ROOT)
  if(DEFINED ENV{${root}})
    set(${root} "$ENV{${root}}" CACHE PATH "A further toolkit, for the tests" FORCE)
  endif()
endforeach()

# The tests and the benchmark are added once for each major, and TAG keeps their targets apart.
macro(use_major major tag)
  set(MAJOR ${major})
  set(TAG ${tag})
  set(LIBRARY_FOLDER lib/cudart-lite/${major})
  add_library(vendor_runtime${TAG} INTERFACE)
  target_include_directories(vendor_runtime${TAG} SYSTEM INTERFACE ${VENDOR_INCLUDE_DIR})
  target_link_libraries(vendor_runtime${TAG} INTERFACE
    ${VENDOR_RUNTIME} Threads::Threads ${CMAKE_DL_LIBS})
  # LD_LIBRARY_PATH is searched before a RUNPATH, which is how these programs reach our library.
  target_link_options(vendor_runtime${TAG} INTERFACE LINKER:--enable-new-dtags)
endmacro()

set(VENDOR_INCLUDE_DIR ${CUDA_INCLUDE_DIR})
use_major(13 "")

macro(use_cuda_12)
  set(NVCC ${CUDA_12_ROOT}/bin/nvcc)
  set(VENDOR_INCLUDE_DIR ${CUDA_12_ROOT}/targets/x86_64-linux/include)
  set(VENDOR_LIBRARY_DIR ${CUDA_12_ROOT}/targets/x86_64-linux/lib)
  set(VENDOR_RUNTIME ${VENDOR_LIBRARY_DIR}/libcudart.so.12)
  set(TEST_PREFIX cuda12.)
  # clang-tidy would read each shared file again.
  set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
  use_major(12 _12)
endmacro()

set(KERNEL_ARCHITECTURES -gencode arch=compute_75,code=compute_75 -gencode arch=compute_90,code=sm_90
  CACHE STRING "nvcc's architecture flags for test kernels")

# nvcc_build(OUTPUT [STATIC | VENDOR_STATIC] SOURCES file... FLAGS flag...) runs nvcc as a user
# would. It links NVIDIA's shared library, our archive (STATIC) or NVIDIA's (VENDOR_STATIC).
function(nvcc_build output)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STATIC;VENDOR_STATIC" "" "SOURCES;FLAGS")
  list(TRANSFORM arg_SOURCES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  list(GET arg_SOURCES 0 first_source)
  cmake_path(GET first_source PARENT_PATH folder)
  file(GLOB inputs ${folder}/*.h ${folder}/*.cuh ${PROJECT_SOURCE_DIR}/tests/c/support/*.h)
  set(runtime -cudart shared)
  if(arg_STATIC)
    set(runtime -L${PROJECT_BINARY_DIR}/${LIBRARY_FOLDER} -DSTATIC_RUNTIME)
    list(APPEND inputs cudart_lite${TAG}_static)
  elseif(arg_VENDOR_STATIC)
    set(runtime -DSTATIC_RUNTIME)
  endif()
  add_custom_command(OUTPUT ${output}
    COMMAND ${NVCC} -ccbin ${CMAKE_CXX_COMPILER} ${runtime} -L${VENDOR_LIBRARY_DIR}
      -I${PROJECT_SOURCE_DIR}/tests/c/support ${arg_SOURCES} ${arg_FLAGS} -o ${output}
    DEPENDS ${arg_SOURCES} ${inputs} VERBATIM)
endfunction()
