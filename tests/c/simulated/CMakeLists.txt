# CUDA 12 repeats the tests of the fast paths, on a simulated 12.0 driver.
if(MAJOR EQUAL 13)
  set(topics absent_hardware cache callbacks cost_model cpu_quota descriptions devices errors
    execution_contexts exits faults front front_copies front_lean fuzz graph_memory hot_calls
    inheritance launch_races lifetimes limit many_threads medium_copies medium_uploads newer_driver numa peers pinning
    platforms registry ring ring_hazards ring_workers sandboxes set_up settings waits)
else()
  set(topics cache early_driver hot_calls limit medium_copies peers registry ring)
endif()

function(add_simulated_test name)
  set(test ${TEST_PREFIX}simulated.${name})
  add_test(NAME ${test} COMMAND ${ARGN})
  set(driver simulated)
  if(name MATCHES ^front)
    set(driver front)
    set(preload LD_PRELOAD=${PROJECT_BINARY_DIR}/lib/cudart-lite/front/preload/cudart-lite-preload-front.so)
    if(CMAKE_CROSSCOMPILING)
      set(preload QEMU_SET_ENV=${preload})
    endif()
  endif()
  set(folders ${PROJECT_BINARY_DIR}/${LIBRARY_FOLDER}:${PROJECT_BINARY_DIR}/tests/sim/simulated)
  set_tests_properties(${test} PROPERTIES LABELS simulated SKIP_RETURN_CODE 77 ENVIRONMENT
    "LD_LIBRARY_PATH=${folders}:${CMAKE_CURRENT_BINARY_DIR};SIM_DRIVER_VERSION=${MAJOR}000;EXPECT_DRIVER=${driver};${preload}")
  # The longest tests start first, or a first run would end with them alone.
  if(name MATCHES each_driver_call)
    set_tests_properties(${test} PROPERTIES COST 60)
  endif()
  if(name MATCHES "^(exits|graph_memory|inheritance|lifetimes|limit|sandboxes|unloading)"
      AND NOT name MATCHES "^limit.(two_devices|when)" AND COMMAND add_program_test)
    list(POP_FRONT ARGN program)
    add_program_test(${name} real_driver_gpu ${program} ${ARGN})
    if(name MATCHES ^graph_memory)
      set_tests_properties(${TEST_PREFIX}program.gpu.${name} PROPERTIES RUN_SERIAL ON)
    endif()
  endif()
endfunction()

include_directories(${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)

foreach(number 1 2)
  add_library(fake_plugin${number}${TAG} MODULE fake_plugin.c)
  target_compile_definitions(fake_plugin${number}${TAG} PRIVATE PLUGIN=${number})
  set_target_properties(fake_plugin${number}${TAG} PROPERTIES OUTPUT_NAME fake_plugin${number})
endforeach()

# hot_calls.c replaces malloc and pthread_mutex_lock, which a sanitizer must replace itself.
if(CMAKE_C_FLAGS MATCHES -fsanitize)
  list(REMOVE_ITEM topics hot_calls)
endif()
# A sanitizer calls this file's malloc before it is ready to run instrumented code.
set_source_files_properties(scarcity.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

add_library(check${TAG} OBJECT check.c)
target_link_libraries(check${TAG} PUBLIC cudart_lite${TAG} simulated_driver test_support)

foreach(topic IN LISTS topics)
  set(program test_${topic}${TAG})
  add_executable(${program} ${topic}.c)
  target_link_libraries(${program} PRIVATE check${TAG} library_internals)
  if(topic STREQUAL early_driver)
    set_target_properties(${program} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
  endif()
  if(topic STREQUAL faults)
    target_sources(${program} PRIVATE scarcity.c scenarios.c)
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${topic}.c)
  file(STRINGS ${topic}.c cases REGEX "^CASE\\(")
  foreach(line IN LISTS cases)
    string(REGEX MATCH "[a-z_0-9]+" case "${line}")
    add_simulated_test(${topic}.${case} ${program} ${case})
    # The runtime must behave the same when the driver front stages and sleeps for it. The
    # exceptions need a 12.0 driver, or see through calls that the front overrides.
    if(MAJOR EQUAL 13 AND topic MATCHES "^(exits|graph_memory|launch_races|lifetimes|limit|medium_copies|medium_uploads|pinning|platforms|ring|ring_hazards|set_up|waits)$"
        AND NOT case MATCHES "flags_only_for_a_device|ends_unseen")
      add_simulated_test(front.${topic}.${case} ${program} ${case})
      set_property(TEST ${TEST_PREFIX}simulated.front.${topic}.${case} APPEND PROPERTY LABELS release)
    endif()
  endforeach()
endforeach()

add_executable(test_unloading${TAG} unloading.c)
target_link_libraries(test_unloading${TAG} PRIVATE test_support)
add_simulated_test(unloading test_unloading${TAG} $<TARGET_FILE:cudart_lite${TAG}>)

# The archive's code with its names in view, which an instrumented build can check too.
if(MAJOR EQUAL 13)
  layers_of_runtime(layers 13)
  objects_of(objects ${layers} unload_13)
  add_library(closable MODULE ${objects})
  target_link_libraries(closable PRIVATE test_support)
  target_link_options(closable PRIVATE LINKER:--version-script=${PROJECT_BINARY_DIR}/generated/13/exports.map)
  add_simulated_test(unloading_for_good test_unloading $<TARGET_FILE:closable> unloads)
endif()

get_directory_property(targets BUILDSYSTEM_TARGETS)
add_custom_target(simulated_tests_${MAJOR})
add_dependencies(simulated_tests_${MAJOR} ${targets} cudart_lite_command stub_driver)
add_dependencies(simulated_tests simulated_tests_${MAJOR})
