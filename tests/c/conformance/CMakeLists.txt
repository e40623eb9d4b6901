file(GLOB cases CONFIGURE_DEPENDS cases/*.cpp)
set(support support/fast_paths.cpp support/fixtures.cpp support/graphs.cpp support/observe.cpp)
set(sources ${cases} support/every_call.cpp support/further_calls.cpp)
# `foreign` is an architecture that only Arm systems have, so its kernels fit no GPU under test.
if(MAJOR EQUAL 13)
  set(suites conformance later)
  set(foreign 110)
else()
  set(suites conformance)
  set(foreign 101)
  set_source_files_properties(${sources} ${support} PROPERTIES
    COMPILE_OPTIONS "-include;${CMAKE_CURRENT_SOURCE_DIR}/cuda12/as_13.h")
  file(GLOB own_sources CONFIGURE_DEPENDS cuda12/*.cpp)
  # Never built: it only puts these files in compile_commands.json, for clang-tidy.
  add_library(old_forms OBJECT EXCLUDE_FROM_ALL ${own_sources})
  target_include_directories(old_forms PRIVATE support)
  target_compile_options(old_forms PRIVATE -Wno-deprecated-declarations)
  target_link_libraries(old_forms PRIVATE vendor_runtime${TAG} test_support)
  set_target_properties(old_forms PROPERTIES EXPORT_COMPILE_COMMANDS ON)
endif()

foreach(number 1 2 3)
  nvcc_build(libplugin${number}.so SOURCES support/plugin.cu
    FLAGS ${KERNEL_ARCHITECTURES} -shared -Xcompiler -fPIC -DPLUGIN=${number})
  list(APPEND plugins libplugin${number}.so)
endforeach()
add_custom_target(conformance_plugins${TAG} ALL DEPENDS ${plugins})

foreach(variant legacy per_thread)
  string(REPLACE _ - default_stream ${variant})
  # Share template stubs, as older toolkits did, so that two units register the same address.
  set(flags -c --default-stream ${default_stream} -static-global-template-stub=false)
  foreach(unit kernels second_unit)
    nvcc_build(${unit}_${variant}.o SOURCES support/${unit}.cu
      FLAGS ${KERNEL_ARCHITECTURES} ${flags})
  endforeach()
  nvcc_build(foreign_unit_${variant}.o SOURCES support/foreign_unit.cu
    FLAGS -gencode arch=compute_${foreign},code=sm_${foreign} ${flags})

  set(kernels kernels_${variant}${TAG})
  add_library(${kernels} STATIC
    kernels_${variant}.o second_unit_${variant}.o foreign_unit_${variant}.o)
  set_target_properties(${kernels} PROPERTIES LINKER_LANGUAGE CXX)

  # Optimized, because it fills and checks the large buffers.
  set(helpers conformance_support_${variant}${TAG})
  add_library(${helpers} STATIC ${support})
  target_compile_options(${helpers} PRIVATE -O2 -Wno-deprecated-declarations)
  target_include_directories(${helpers} PUBLIC support)
  target_include_directories(${helpers} SYSTEM PUBLIC ${VENDOR_INCLUDE_DIR})
  target_link_libraries(${helpers} PUBLIC ${kernels} test_support PRIVATE library_internals)
  if(variant STREQUAL per_thread)
    target_compile_definitions(${helpers} PRIVATE CUDA_API_PER_THREAD_DEFAULT_STREAM)
  endif()

  add_executable(conformance_${variant}${TAG} ${sources} ${own_sources})
  target_link_libraries(conformance_${variant}${TAG} PRIVATE ${helpers} vendor_runtime${TAG})
  if(later IN_LIST suites)
    # Our own headers declare what was added after 13.0, so this needs no second toolkit.
    add_executable(later_${variant} later/later.cpp)
    target_link_libraries(later_${variant} PRIVATE ${helpers} cudart_lite)
    target_include_directories(later_${variant} PRIVATE ${PROJECT_SOURCE_DIR}/compat/include)
    target_link_options(later_${variant} PRIVATE LINKER:--enable-new-dtags)
  endif()

  foreach(suite IN LISTS suites)
    set(program ${suite}_${variant}${TAG})
    target_compile_options(${program} PRIVATE -O0 -Wno-deprecated-declarations)
    set_target_properties(${program} PROPERTIES OUTPUT_NAME ${suite}_${variant} BUILD_RPATH "$ORIGIN")
    if(variant STREQUAL per_thread)
      target_compile_definitions(${program} PRIVATE CUDA_API_PER_THREAD_DEFAULT_STREAM)
      # clang-tidy would check each case a second time.
      set_target_properties(${program} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
    build_for_quick_tests(${program})
  endforeach()
endforeach()

file(GLOB random_sources CONFIGURE_DEPENDS ../random/*.cpp)
add_executable(random_calls${TAG} ${random_sources})
target_compile_options(random_calls${TAG} PRIVATE -O1)
target_link_libraries(random_calls${TAG} PRIVATE conformance_support_legacy${TAG} vendor_runtime${TAG})
set_target_properties(random_calls${TAG} PROPERTIES OUTPUT_NAME random_calls)
build_for_quick_tests(conformance_plugins${TAG} random_calls${TAG})
function(add_threaded_tests name place label)
  set(test ${TEST_PREFIX}random.${name})
  set(command ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/tests/c/random/threads.py ${BUILD_FOLDER} ${place})
  add_test(NAME ${test} COMMAND ${command} --settings others)
  add_test(NAME ${test}.defaults COMMAND ${command} --settings defaults)
  set_tests_properties(${test} ${test}.defaults PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77)
endfunction()
foreach(place simulated gpu split)
  string(REPLACE split gpu label ${place})
  add_test(NAME ${TEST_PREFIX}random.${place}
    COMMAND ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/tests/c/random/run.py
      ${BUILD_FOLDER} ${place})
  set_tests_properties(${TEST_PREFIX}random.${place} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77)
  add_threaded_tests(${place}.threads ${place} ${label})
endforeach()
add_threaded_tests(simulated.threads.front front simulated)

include(../arguments/sweeps.cmake)

configure_file(list_cases.cmake.in list_cases.cmake @ONLY)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/list_cases.cmake)
