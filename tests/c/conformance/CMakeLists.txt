file(GLOB cases CONFIGURE_DEPENDS cases/*.cpp)
set(support support/fixtures.cpp support/graphs.cpp support/observe.cpp)
set(sources ${cases} ${support} support/every_call.cpp support/further_calls.cpp
  support/fast_paths.cpp)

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

  add_library(kernels_${variant} STATIC
    kernels_${variant}.o second_unit_${variant}.o foreign_unit_${variant}.o)
  set_target_properties(kernels_${variant} PROPERTIES LINKER_LANGUAGE CXX)

  add_executable(conformance_${variant} ${sources})
  target_link_libraries(conformance_${variant} PRIVATE kernels_${variant} vendor_runtime)
  # Our own headers declare the later names, so building this needs no second toolkit.
  add_executable(later_${variant} later/later.cpp ${support})
  target_link_libraries(later_${variant} PRIVATE kernels_${variant} cudart_lite)
  target_include_directories(later_${variant} PRIVATE ${PROJECT_SOURCE_DIR}/compat/include)
  target_include_directories(later_${variant} SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
  target_link_options(later_${variant} PRIVATE LINKER:--enable-new-dtags)

  foreach(program conformance_${variant} later_${variant})
    target_include_directories(${program} PRIVATE support)
    target_compile_options(${program} PRIVATE -O0 -Wno-deprecated-declarations)
    target_link_libraries(${program} PRIVATE test_support)
    set_target_properties(${program} PROPERTIES BUILD_RPATH "$ORIGIN")
    if(variant STREQUAL per_thread)
      target_compile_definitions(${program} PRIVATE CUDA_API_PER_THREAD_DEFAULT_STREAM)
    endif()
  endforeach()
endforeach()

configure_file(list_cases.cmake.in list_cases.cmake @ONLY)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/list_cases.cmake)
