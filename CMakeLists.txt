cmake_minimum_required(VERSION 3.21)
project(cudart-lite VERSION 0.1.0 LANGUAGES C)

option(BUILD_TESTING "Build the tests, the demo and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(CUDART_LITE_WERROR "Treat compiler warnings as errors" OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/static_archive.cmake)
include(cmake/toolkit.cmake)
find_package(Threads REQUIRED)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra $<$<BOOL:${CUDART_LITE_WERROR}>:-Werror>)

# A folder that ldconfig does not scan, and that no other major version shares.
set(LIBRARY_FOLDER lib/cudart-lite/13)

add_library(runtime_options INTERFACE)
target_include_directories(runtime_options INTERFACE include src)
target_include_directories(runtime_options SYSTEM INTERFACE ${CUDA_INCLUDE_DIR})
target_compile_definitions(runtime_options INTERFACE _GNU_SOURCE)
target_compile_options(runtime_options INTERFACE
  -O2 -Wpedantic -Wshadow -Wmissing-prototypes -fno-semantic-interposition -fno-plt
  # Runtime and driver types share layouts, and are cast to each other.
  -fno-strict-aliasing)

file(GLOB sources CONFIGURE_DEPENDS src/*/*.c)
add_library(cudart_lite SHARED ${sources})
target_include_directories(cudart_lite INTERFACE include)
target_link_libraries(cudart_lite PRIVATE runtime_options Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(cudart_lite PRIVATE
  "LINKER:--version-script=${PROJECT_SOURCE_DIR}/exports.map" LINKER:--no-undefined-version
  LINKER:-Bsymbolic-functions LINKER:-z,defs,-z,relro,-z,now,-z,noexecstack
  # Copy threads and queued callbacks run our code, so dlclose must not unmap it.
  LINKER:-z,nodelete)
set_target_properties(cudart_lite PROPERTIES
  OUTPUT_NAME cudart SUFFIX .so.13
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${LIBRARY_FOLDER}
  LINK_DEPENDS ${PROJECT_SOURCE_DIR}/exports.map)

add_static_archive(cudart_lite_static ${sources})

install(TARGETS cudart_lite cudart_lite_static DESTINATION ${LIBRARY_FOLDER})
install(DIRECTORY include/ DESTINATION include)
# In a folder of their own, where they hide NVIDIA's headers only from those who ask.
install(DIRECTORY compat/include/ DESTINATION include/cudart-lite)
install(FILES LICENSE DESTINATION share/doc/cudart-lite)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${LIBRARY_FOLDER})
function(add_link link file)
  file(CREATE_LINK ${file} ${PROJECT_BINARY_DIR}/${LIBRARY_FOLDER}/${link} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/${LIBRARY_FOLDER}/${link} DESTINATION ${LIBRARY_FOLDER})
endfunction()
add_link(libcudart.so libcudart.so.13)
add_link(libcudart_lite.so libcudart.so.13)
add_link(libcudart_lite.a libcudart_static.a)

if(BUILD_TESTING)
  enable_language(CXX)
  set(CMAKE_CXX_STANDARD 17)
  enable_testing()
  include(cmake/vendor_programs.cmake)
  add_subdirectory(examples)
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
