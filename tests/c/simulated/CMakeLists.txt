function(add_simulated_test name)
  add_test(NAME simulated.${name} COMMAND ${ARGN})
  set_tests_properties(simulated.${name} PROPERTIES LABELS simulated SKIP_RETURN_CODE 77 ENVIRONMENT
    "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/${LIBRARY_FOLDER}:${PROJECT_BINARY_DIR}/tests/sim/simulated")
endfunction()

include_directories(${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)

foreach(number 1 2)
  add_library(fake_plugin${number} MODULE fake_plugin.c)
  target_compile_definitions(fake_plugin${number} PRIVATE PLUGIN=${number})
endforeach()

foreach(topic absent_hardware cache cpu_quota devices errors hot_calls newer_driver peers registry
    ring ring_workers settings small_downloads waits)
  add_executable(test_${topic} ${topic}.c check.c)
  target_link_libraries(test_${topic} PRIVATE cudart_lite simulated_driver test_support)
  set_target_properties(test_${topic} PROPERTIES BUILD_RPATH "$ORIGIN")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${topic}.c)
  file(STRINGS ${topic}.c cases REGEX "^CASE\\(")
  foreach(line IN LISTS cases)
    string(REGEX MATCH "[a-z_0-9]+" case "${line}")
    add_simulated_test(${topic}.${case} test_${topic} ${case})
  endforeach()
endforeach()

foreach(topic cpu_quota ring_workers)
  target_sources(test_${topic} PRIVATE ${PROJECT_SOURCE_DIR}/src/transfer/cpu_quota.c)
endforeach()

add_executable(test_unloading unloading.c)
target_link_libraries(test_unloading PRIVATE test_support)
add_simulated_test(unloading test_unloading $<TARGET_FILE:cudart_lite>)
