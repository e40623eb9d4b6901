# The driver front. It links the objects of the CUDA 12 runtime that know only the driver, because
# those accept the oldest drivers.
file(GLOB front_sources CONFIGURE_DEPENDS compat/libcuda/*.c)
set(shared_with_runtime
  "/src/(staging/|pinning/|wait/|os/|driver/|observe/(counters|log)|convert/staged_copy|runtime/waits)")
add_library(driver_front MODULE ${front_sources}
  "$<FILTER:$<TARGET_OBJECTS:cudart_lite_12_common>,INCLUDE,${shared_with_runtime}>")
add_dependencies(driver_front cudart_lite_12_common)
target_include_directories(driver_front PRIVATE include src compat/cuda12)
target_include_directories(driver_front SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
target_compile_definitions(driver_front PRIVATE _GNU_SOURCE CUDA_COMPAT_MAJOR=12
  VERSION="${PROJECT_VERSION}")
target_compile_options(driver_front PRIVATE -O2 ${WARNINGS} -fno-semantic-interposition)
target_link_libraries(driver_front PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(driver_front PRIVATE ${HARDENED}
  LINKER:-soname,libcuda.so.1,--gc-sections,-Bsymbolic-functions,-z,defs,-z,nodelete
  "LINKER:--version-script=${PROJECT_SOURCE_DIR}/compat/libcuda/exports.map")
need_by_name(driver_front libcuda-behind.so.1)
set_target_properties(driver_front PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cudart-lite/driver)
install(TARGETS driver_front DESTINATION ${INSTALL_ROOT}lib/cudart-lite/driver)
add_dependencies(cudart_lite_command driver_front)
