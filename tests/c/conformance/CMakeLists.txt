file(GLOB sources CONFIGURE_DEPENDS cases/*.cpp support/*.cpp)

foreach(number 1 2 3)
  nvcc_build(libplugin${number}.so SOURCES support/plugin.cu
    FLAGS ${KERNEL_ARCHITECTURES} -shared -Xcompiler -fPIC -DPLUGIN=${number})
  list(APPEND plugins libplugin${number}.so)
endforeach()
add_custom_target(conformance_plugins ALL DEPENDS ${plugins})

foreach(variant legacy per_thread)
  string(REPLACE _ - default_stream ${variant})
  # With shared template stubs, as older toolkits made them, two units register one address.
  set(flags -c --default-stream ${default_stream} -static-global-template-stub=false)
  foreach(unit kernels second_unit)
    nvcc_build(${unit}_${variant}.o SOURCES support/${unit}.cu
      FLAGS ${KERNEL_ARCHITECTURES} ${flags})
  endforeach()
  # Only Arm systems have this architecture.
  nvcc_build(foreign_unit_${variant}.o SOURCES support/foreign_unit.cu
    FLAGS -gencode arch=compute_110,code=sm_110 ${flags})

  set(program conformance_${variant})
  add_executable(${program} ${sources}
    kernels_${variant}.o second_unit_${variant}.o foreign_unit_${variant}.o)
  target_include_directories(${program} PRIVATE support)
  target_compile_options(${program} PRIVATE -O1 -Wno-deprecated-declarations)
  target_link_libraries(${program} PRIVATE vendor_runtime test_support)
  set_target_properties(${program} PROPERTIES BUILD_RPATH "$ORIGIN")
endforeach()
target_compile_definitions(conformance_per_thread PRIVATE CUDA_API_PER_THREAD_DEFAULT_STREAM)

configure_file(list_cases.cmake.in list_cases.cmake @ONLY)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/list_cases.cmake)
