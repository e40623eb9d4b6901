# The two libraries named libcuda.so.1: the driver front, and the recorder that `cudart-lite report`
# puts before it. They link those objects of the CUDA 12 runtime that match SHARED, because these
# accept the oldest drivers.
function(add_interposer target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCES;FOLDER;BEHIND;SHARED" "")
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES}/*.c compat/interpose/*.c)
  add_library(${target} MODULE ${sources}
    "$<FILTER:$<TARGET_OBJECTS:cudart_lite_12_common>,INCLUDE,/src/(${arg_SHARED})>")
  add_dependencies(${target} cudart_lite_12_common)
  target_include_directories(${target} PRIVATE include src compat/cuda12 compat/interpose ${arg_SOURCES})
  target_include_directories(${target} SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE CUDA_COMPAT_MAJOR=12
    VERSION="${PROJECT_VERSION}")
  target_compile_options(${target} PRIVATE -O2 ${WARNINGS} -fno-semantic-interposition)
  target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE ${HARDENED}
    LINKER:-soname,libcuda.so.1,--gc-sections,-Bsymbolic-functions,-z,defs,-z,nodelete
    "LINKER:--version-script=${PROJECT_SOURCE_DIR}/${arg_SOURCES}/exports.map")
  need_by_name(${target} ${arg_BEHIND})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cudart-lite/${arg_FOLDER})
  install(TARGETS ${target} DESTINATION ${INSTALL_ROOT}lib/cudart-lite/${arg_FOLDER})
  add_dependencies(cudart_lite_command ${target})
endfunction()

add_interposer(driver_front SOURCES compat/libcuda FOLDER driver BEHIND libcuda-behind.so.1
  SHARED "staging/|pinning/|lean/|wait/|os/|driver/|observe/(counters|log)|convert/staged_copy|runtime/waits")
add_interposer(recorder SOURCES compat/recorder FOLDER recorder BEHIND libcuda-front.so.1
  SHARED "os/setting|observe/counters")
# The unwinder is linked in, so that the library needs glibc alone.
target_link_options(recorder PRIVATE -static-libgcc)
