objects_of(shared counters settings)
add_interposer(recorder recorder libcuda-front.so.1 ${shared} behind.c call.c contexts.c failures.c
  find_object.c holdings.c kernel_names.c launches.c python_line.c record.c sites.c stack.c table.c
  watch.c)
# The unwinder is linked in, so that the library needs glibc alone.
target_link_options(recorder PRIVATE -static-libgcc)
