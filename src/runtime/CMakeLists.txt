add_layer_for_each_major(runtime context.c device_order.c device_properties.c diagnosis.c
  execution_context.c primary.c runtime.c thread_state.c version.c cache/block.c
  cache/block_table.c cache/cache.c cache/settle.c convert/channel_format.c
  convert/copy_descriptor.c convert/copy_request.c convert/egl_frame.c convert/function_attributes.c
  convert/node_parameters.c convert/recapture_callback.c
  convert/texture_description.c kernels/call_configuration.c kernels/loader.c kernels/origin.c
  kernels/registry.c kernels/symbol_table.c)
optimise_for_size(device_order.c device_properties.c diagnosis.c execution_context.c runtime.c
  version.c kernels/loader.c kernels/origin.c convert/channel_format.c
  convert/egl_frame.c convert/node_parameters.c convert/recapture_callback.c
  convert/texture_description.c)

# The entry points that programs call in inner loops.
add_layer_for_each_major(hot_api api/entry.c api/copy/memcpy.c api/copy/memset.c api/device/device.c
  api/kernel/launch.c api/kernel/nvcc_hooks.c api/memory/memory.c api/memory/pool.c api/misc/error.c
  api/stream/event.c api/stream/stream.c)

# The others are most of the library, so they are optimised for size.
add_layer_for_each_major(api api/copy/memcpy_2d.c api/copy/memcpy_3d.c api/copy/memcpy_array.c
  api/copy/memcpy_peer.c api/copy/symbol.c api/device/execution.c api/device/limits.c
  api/device/peer.c api/device/query.c api/device/set_up.c api/graph/copy_nodes.c
  api/graph/exec.c api/graph/general_nodes.c api/graph/graph.c api/graph/kernel_nodes.c
  api/graph/memory_nodes.c api/graph/plain_nodes.c api/interop/egl.c api/interop/external.c
  api/interop/graphics.c api/interop/opengl.c api/interop/vdpau.c api/kernel/function.c
  api/kernel/library.c api/kernel/occupancy.c api/memory/array.c api/memory/host.c api/memory/ipc.c
  api/memory/managed.c api/memory/texture.c api/misc/entry_point.c api/misc/extensions.c
  api/misc/monitoring.c api/misc/undocumented.c api/misc/version.c api/stream/callback.c
  api/stream/capture.c)
foreach(major 12 13)
  target_compile_options(lite_api_${major} PRIVATE -Os)
endforeach()
