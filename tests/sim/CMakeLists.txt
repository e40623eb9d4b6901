# Each folder built here holds a libcuda.so.1, for a test to put first on LD_LIBRARY_PATH.
function(add_driver name)
  add_library(${name}_driver SHARED ${ARGN})
  target_include_directories(${name}_driver SYSTEM PUBLIC ${CUDA_INCLUDE_DIR})
  set_target_properties(${name}_driver PROPERTIES
    OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${name})
endfunction()

add_driver(simulated arrays.c calls.c capture.c contexts.c copies.c devices.c events.c graphs.c holds.c
  ipc.c kernels.c links.c log.c lookup.c mappings.c memory.c modules.c nodes.c pointers.c pools.c queue.c
  streams.c textures.c variants.c)
target_include_directories(simulated_driver PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/src
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/compat)
target_link_libraries(simulated_driver PRIVATE test_support)
target_link_options(simulated_driver PRIVATE LINKER:-Bsymbolic LINKER:-z,defs,-z,nodelete)

add_driver(stub stub.c)

# The harness puts it before the real driver, in the folder real_split.
add_driver(split split.c)
target_link_libraries(split_driver PRIVATE test_support)
target_link_options(split_driver PRIVATE LINKER:-Bsymbolic-functions)
need_by_name(split_driver libcuda-behind.so.1)

# The loader gives up at a file that is no library, which hides a real driver further on.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/missing/libcuda.so.1 "")

if(EXISTS ${VENDOR_LIBRARY_DIR}/stubs/libcuda.so)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/toolkit_stub)
  file(CREATE_LINK ${VENDOR_LIBRARY_DIR}/stubs/libcuda.so
    ${CMAKE_CURRENT_BINARY_DIR}/toolkit_stub/libcuda.so.1 SYMBOLIC)
endif()
