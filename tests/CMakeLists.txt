find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

include(support.cmake)

# What the harness takes for a build folder. That of CUDA 12 lies inside the other.
cmake_path(GET CMAKE_CURRENT_BINARY_DIR PARENT_PATH BUILD_FOLDER)
file(CONFIGURE OUTPUT paths.json CONTENT [[{
  "c_compiler": "@CMAKE_C_COMPILER@",
  "cxx_compiler": "@CMAKE_CXX_COMPILER@",
  "cmake": "@CMAKE_COMMAND@",
  "major": @MAJOR@,
  "newest_toolkit": "@NEWEST_CUDA_ROOT@",
  "nvcc": "@NVCC@",
  "oldest_toolkit": "@OLDEST_CUDA_ROOT@",
  "vendor_include": "@VENDOR_INCLUDE_DIR@",
  "vendor_library": "@VENDOR_RUNTIME@"
}
]] @ONLY)

add_subdirectory(c/conformance)
add_subdirectory(c/programs)
add_subdirectory(c/simulated)
