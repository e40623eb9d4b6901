# Like the front, the tester accepts the oldest drivers.
add_layer(tester peers/tester/patterns.c peers/tester/tester.c peers/tester/timing.c
  peers/tester/trial.c)
compile_for_major(lite_tester 12)

# An archive, so that the command takes no part of these layers that needs threads.
objects_of(lower os driver_12)
add_library(lower_layers STATIC ${lower})

objects_of(shared tester settings counters launch unfinished)
add_executable(cudart_lite_command ${shared} duration.c elf_file.c fatbins.c fitness.c installation.c main.c
  process.c python.c python_path.c quoting.c survey.c text.c
  run/env.c run/launch.c run/run.c run/variables.c
  doctor/as_json.c doctor/as_text.c doctor/doctor.c doctor/kernels.c doctor/machine.c
  doctor/peers.c doctor/peers_as_json.c doctor/peers_as_text.c doctor/surroundings.c
  doctor/trials.c doctor/watchdog.c
  peers/check.c peers/child.c peers/denial.c peers/links.c peers/topology.c peers/verdict.c
  report/as_json.c report/as_text.c report/as_trace.c report/collector.c report/failures_as_text.c
  report/findings.c report/output.c report/phrases.c report/places.c report/report.c report/rows.c
  report/signals.c report/sockets.c report/standing.c report/standing_as_text.c report/status.c
  report/summary.c report/supervise.c report/symbols.c
  image/archive.c image/contents.c image/driver_libraries.c image/image.c image/layout.c
  image/needs.c image/parts.c image/trial_run.c image/workspace.c)
compile_as_product(cudart_lite_command)
include(${PROJECT_SOURCE_DIR}/cmake/symbolizer.cmake)
target_link_libraries(cudart_lite_command PRIVATE lower_layers symbolizer ${CMAKE_DL_LIBS})
target_link_options(cudart_lite_command PRIVATE -pie LINKER:--gc-sections ${HARDENED})
set_target_properties(cudart_lite_command PROPERTIES
  OUTPUT_NAME cudart-lite RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(cudart_lite_command libraries)
