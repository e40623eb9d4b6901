# CUDA 12 repeats the tests of the fast paths, on the first driver of that major.
if(MAJOR EQUAL 13)
  set(topics absent_hardware cache cpu_quota devices errors hot_calls newer_driver peers registry
    ring ring_workers settings small_downloads waits)
else()
  set(topics cache early_driver hot_calls peers registry ring small_downloads)
endif()

function(add_simulated_test name)
  set(test ${TEST_PREFIX}simulated.${name})
  add_test(NAME ${test} COMMAND ${ARGN})
  set(folders ${PROJECT_BINARY_DIR}/${LIBRARY_FOLDER}:${PROJECT_BINARY_DIR}/tests/sim/simulated)
  set_tests_properties(${test} PROPERTIES LABELS simulated SKIP_RETURN_CODE 77
    ENVIRONMENT "LD_LIBRARY_PATH=${folders};SIM_DRIVER_VERSION=${MAJOR}000")
endfunction()

include_directories(${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)

foreach(number 1 2)
  add_library(fake_plugin${number}${TAG} MODULE fake_plugin.c)
  target_compile_definitions(fake_plugin${number}${TAG} PRIVATE PLUGIN=${number})
  set_target_properties(fake_plugin${number}${TAG} PROPERTIES OUTPUT_NAME fake_plugin${number})
endforeach()

foreach(topic IN LISTS topics)
  set(program test_${topic}${TAG})
  add_executable(${program} ${topic}.c check.c)
  target_link_libraries(${program} PRIVATE cudart_lite${TAG} simulated_driver test_support)
  set_target_properties(${program} PROPERTIES BUILD_RPATH "$ORIGIN")
  if(topic MATCHES "cpu_quota|ring_workers")
    target_sources(${program} PRIVATE ${PROJECT_SOURCE_DIR}/src/transfer/cpu_quota.c)
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${topic}.c)
  file(STRINGS ${topic}.c cases REGEX "^CASE\\(")
  foreach(line IN LISTS cases)
    string(REGEX MATCH "[a-z_0-9]+" case "${line}")
    add_simulated_test(${topic}.${case} ${program} ${case})
  endforeach()
endforeach()

add_executable(test_unloading${TAG} unloading.c)
target_link_libraries(test_unloading${TAG} PRIVATE test_support)
add_simulated_test(unloading test_unloading${TAG} $<TARGET_FILE:cudart_lite${TAG}>)
