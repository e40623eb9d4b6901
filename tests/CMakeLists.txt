find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE c/support)
target_compile_definitions(test_support INTERFACE _GNU_SOURCE)
target_link_libraries(test_support INTERFACE Threads::Threads ${CMAKE_DL_LIBS})

file(CONFIGURE OUTPUT paths.json CONTENT [[{
  "c_compiler": "@CMAKE_C_COMPILER@",
  "cxx_compiler": "@CMAKE_CXX_COMPILER@",
  "cmake": "@CMAKE_COMMAND@",
  "newest_toolkit": "@NEWEST_CUDA_ROOT@",
  "nvcc": "@NVCC@",
  "vendor_include": "@CUDA_INCLUDE_DIR@",
  "vendor_library": "@VENDOR_RUNTIME@"
}
]] @ONLY)

add_subdirectory(sim)
add_subdirectory(c/conformance)
add_subdirectory(c/programs)
add_subdirectory(c/simulated)
