add_layer(recorder behind.c call.c contexts.c failures.c find_object.c holdings.c kernel_names.c
  launches.c layer.c python_line.c record.c sites.c stack.c table.c traffic.c watch.c)
compile_for_major(lite_recorder 12)
keep_prologues_movable(layer.c)

add_front(recorder recorder)
# The unwinder is linked in, so that the library needs glibc alone.
target_link_options(recorder PRIVATE -static-libgcc)
