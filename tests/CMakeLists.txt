find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

include(support.cmake)

# Tells harness.py where things are. The build folder is build for CUDA 13 and build/cuda12 for 12.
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

# Names the targets that this folder's tests need when there is no GPU. Those of CUDA 12 need its
# nvcc, so there the whole folder is left to scripts/check-release.
function(build_for_quick_tests)
  if(MAJOR EQUAL 13)
    add_dependencies(quick_tests ${ARGN})
  else()
    set_property(DIRECTORY PROPERTY LABELS release)
  endif()
endfunction()

add_subdirectory(c/conformance)
add_subdirectory(c/programs)
add_subdirectory(c/simulated)
