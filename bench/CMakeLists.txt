nvcc_build(kernels.fatbin SOURCES kernels.cu FLAGS --fatbin ${KERNEL_ARCHITECTURES})
foreach(program one_copy thrust_loop)
  nvcc_build(${program} SOURCES programs/${program}.cu
    FLAGS -O2 ${KERNEL_ARCHITECTURES} -Xlinker -rpath=${VENDOR_LIBRARY_DIR})
endforeach()
add_custom_target(benchmark_programs DEPENDS one_copy thrust_loop)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(benchmark ${sources} kernels.fatbin)
add_dependencies(benchmark cudart_lite)
target_compile_options(benchmark PRIVATE -O2)
target_include_directories(benchmark SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
target_link_libraries(benchmark PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(benchmark PRIVATE
  VENDOR_LIBRARY="${VENDOR_RUNTIME}"
  OUR_LIBRARY="$<TARGET_FILE:cudart_lite>"
  KERNEL_FATBIN="${CMAKE_CURRENT_BINARY_DIR}/kernels.fatbin")
