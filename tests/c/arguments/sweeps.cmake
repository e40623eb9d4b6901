# Included by the conformance folder, whose lists of calls and fixtures these programs share.
set(folder ${CMAKE_CURRENT_LIST_DIR})

function(add_sweep_test place list variant)
  set(test ${TEST_PREFIX}arguments.${place}.${list}.${variant})
  add_test(NAME ${test}
    COMMAND ${Python3_EXECUTABLE} ${folder}/run.py ${BUILD_FOLDER} ${place} ${list} ${variant})
  set_tests_properties(${test} PROPERTIES LABELS ${place} SKIP_RETURN_CODE 77)
endfunction()

# add_sweep(VARIANT LISTS name... SOURCES file...). For CUDA 13 it uses our headers, because NVIDIA's
# 13.0 headers lack some of the functions, and need OpenGL's headers for others.
function(add_sweep variant)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LISTS;SOURCES")
  set(program bad_arguments_${variant}${TAG})
  add_executable(${program} ${folder}/sweep.cpp ${arg_SOURCES})
  target_link_libraries(${program} PRIVATE conformance_support_legacy${TAG})
  target_compile_options(${program} PRIVATE -O0 -Wno-deprecated-declarations
    "SHELL:-include ${folder}/sweep.h")
  set_target_properties(${program} PROPERTIES OUTPUT_NAME bad_arguments_${variant})
  # Even without a GPU, test_reach.py reads what the program imports.
  build_for_quick_tests(${program})
  if(MAJOR EQUAL 13)
    target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/compat/include)
    target_link_libraries(${program} PRIVATE cudart_lite)
    target_link_options(${program} PRIVATE LINKER:--enable-new-dtags)
  else()
    target_link_libraries(${program} PRIVATE vendor_runtime${TAG})
  endif()
  if(variant STREQUAL per_thread)
    target_compile_definitions(${program} PRIVATE CUDA_API_PER_THREAD_DEFAULT_STREAM)
    set_target_properties(${program} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  foreach(list IN LISTS arg_LISTS)
    add_sweep_test(gpu ${list} ${variant})
  endforeach()
endfunction()

set(shared_lists support/every_call.cpp support/further_calls.cpp ${folder}/common_calls.cpp)
if(MAJOR EQUAL 13)
  foreach(variant legacy per_thread)
    add_sweep(${variant} LISTS common further interop
      SOURCES ${shared_lists} ${folder}/interop_calls.cpp)
  endforeach()
  add_sweep(later LISTS later SOURCES support/every_call.cpp ${folder}/later_calls.cpp)
  add_sweep_test(simulated common legacy)
else()
  add_sweep(legacy LISTS common further SOURCES ${shared_lists} cuda12/old_calls.cpp)
endif()
