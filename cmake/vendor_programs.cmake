# Builds ordinary CUDA programs: with NVIDIA's headers and compiler, linked to NVIDIA's runtime.
find_program(NVCC nvcc HINTS ${toolkit_roots} PATH_SUFFIXES bin REQUIRED)
find_library(VENDOR_RUNTIME libcudart.so.13 HINTS ${CUDA_INCLUDE_DIR}/..
  PATH_SUFFIXES lib64 lib REQUIRED)
cmake_path(GET VENDOR_RUNTIME PARENT_PATH VENDOR_LIBRARY_DIR)

# A second toolkit, of the newest minor that the library covers. Its tests are skipped without it.
if(DEFINED ENV{NEWEST_CUDA_ROOT})
  set(NEWEST_CUDA_ROOT $ENV{NEWEST_CUDA_ROOT} CACHE PATH "The newest CUDA 13 toolkit" FORCE)
endif()

add_library(vendor_runtime INTERFACE)
target_include_directories(vendor_runtime SYSTEM INTERFACE ${CUDA_INCLUDE_DIR})
target_link_libraries(vendor_runtime INTERFACE ${VENDOR_RUNTIME} Threads::Threads ${CMAKE_DL_LIBS})
# A RUNPATH yields to LD_LIBRARY_PATH, which is how these programs reach our library.
target_link_options(vendor_runtime INTERFACE LINKER:--enable-new-dtags)

set(KERNEL_ARCHITECTURES -gencode arch=compute_75,code=compute_75 -gencode arch=compute_90,code=sm_90
  CACHE STRING "nvcc's architecture flags for test kernels")

# nvcc_build(OUTPUT [STATIC] SOURCES file... FLAGS flag...) runs nvcc as a user would. STATIC links
# our archive in place of NVIDIA's shared library.
function(nvcc_build output)
  cmake_parse_arguments(PARSE_ARGV 1 arg STATIC "" "SOURCES;FLAGS")
  list(TRANSFORM arg_SOURCES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  list(GET arg_SOURCES 0 first_source)
  cmake_path(GET first_source PARENT_PATH folder)
  file(GLOB inputs ${folder}/*.h ${folder}/*.cuh ${PROJECT_SOURCE_DIR}/tests/c/support/*.h)
  set(runtime -cudart shared)
  if(arg_STATIC)
    set(runtime -L${PROJECT_BINARY_DIR}/${LIBRARY_FOLDER} -DSTATIC_RUNTIME)
    list(APPEND inputs cudart_lite_static)
  endif()
  add_custom_command(OUTPUT ${output}
    COMMAND ${NVCC} -ccbin ${CMAKE_CXX_COMPILER} ${runtime} -L${VENDOR_LIBRARY_DIR}
      -I${PROJECT_SOURCE_DIR}/tests/c/support ${arg_SOURCES} ${arg_FLAGS} -o ${output}
    DEPENDS ${arg_SOURCES} ${inputs} VERBATIM)
endfunction()
