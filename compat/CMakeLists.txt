add_layer(compat_12 cuda12/device.c cuda12/event.c cuda12/graph.c cuda12/kernel_rules.c
  cuda12/launch.c cuda12/memory.c cuda12/properties.c cuda12/semaphores.c)
compile_for_major(lite_compat_12 12)

add_layer(compat_13 cuda13/kernel_rules.c cuda13/memcpy_batch.c cuda13/properties.c)
compile_for_major(lite_compat_13 13)

add_layer_for_each_major(unload static/unload.c)
