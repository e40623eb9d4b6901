add_layer(recorder behind.c call.c contexts.c failures.c find_object.c holdings.c kernel_names.c
  lanes.c layer.c marks.c pass_through.c process.c progress.c python_line.c record.c
  runtime_calls.c sites.c stack.c tensors.c threads.c traffic.c watch.c watch_memory.c watch_work.c)
compile_for_major(lite_recorder 12)
target_include_directories(lite_recorder PRIVATE ${PROJECT_BINARY_DIR}/generated)
keep_prologues_movable(layer.c)

include(${PROJECT_SOURCE_DIR}/cmake/unlisted_functions.cmake)
write_unlisted_functions(${PROJECT_BINARY_DIR}/generated)

add_front(recorder recorder unfinished)
# The unwinder is linked in, so that the library needs glibc alone.
target_link_options(recorder PRIVATE -static-libgcc)
