nvcc_build(count.fatbin SOURCES count.cu FLAGS --fatbin ${KERNEL_ARCHITECTURES})

add_executable(benchmark main.cpp contender.cpp copies.cpp calls.cpp count.fatbin)
add_dependencies(benchmark cudart_lite)
target_include_directories(benchmark SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
target_link_libraries(benchmark PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(benchmark PRIVATE
  VENDOR_LIBRARY="${VENDOR_RUNTIME}"
  OUR_LIBRARY="$<TARGET_FILE:cudart_lite>"
  KERNEL_FATBIN="${CMAKE_CURRENT_BINARY_DIR}/count.fatbin")
