# The libraries that `cudart-lite run` preloads. docs/architecture.md explains them.
add_layer(launch entries.c runtime_name.c)

# They are loaded into every child, and may run before any sanitizer is ready.
function(add_preload_layer name)
  add_layer(${name} ${ARGN})
  target_compile_options(lite_${name} PRIVATE -fno-sanitize=all -fvisibility=hidden)
endfunction()

add_preload_layer(preload loader.c runtime_name.c sanitizer.c
  ../os/setting_syntax.c ../os/settings.c ../os/watchers.c)

function(add_preload_library target layer folder name)
  objects_of(objects preload ${layer})
  add_library(${target} MODULE ${objects})
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE -fno-sanitize=all ${HARDENED}
    LINKER:--gc-sections,-z,defs,-z,nodelete ${ARGN})
  set_target_properties(${target} PROPERTIES PREFIX cudart-lite- OUTPUT_NAME ${name})
  place_library(${target} ${folder})
endfunction()

add_preload_layer(restart entries.c restart.c)
add_preload_library(restart restart preload restart LINKER:-z,initfirst)

function(add_preload_file target layer map folder name)
  add_preload_library(${target} ${layer} ${folder} preload-${name}
    "LINKER:--version-script=${map}" ${ARGN})
  string(REGEX REPLACE "[^/]+" .. up ${folder})
  need_by_name(${target} "$ORIGIN/${up}/preload/cudart-lite-restart.so")
endfunction()

# One copy for each value that distributions give to $LIB, because a wheel holds no links. The first
# serves when make or a shell has expanded it to nothing.
set(places preload preload/lib preload/lib64 preload/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)

foreach(major 12 13)
  add_preload_layer(preload_${major} open_runtime.c replaced.c)
  target_compile_definitions(lite_preload_${major} PRIVATE MAJOR=${major})
  set(map ${PROJECT_BINARY_DIR}/generated/${major}/nodes.map)
  set(options LINKER:-soname,libcudart.so.${major})
  foreach(place IN LISTS places)
    string(MAKE_C_IDENTIFIER ${place}_for_${major} target)
    string(REGEX REPLACE "[^/]+" .. up ${place})
    set(runtime "$ORIGIN/${up}/libcudart.so.${major}")
    add_preload_file(${target} preload_${major} ${map} ${major}/${place} ${major} ${options})
    need_by_name(${target} ${runtime})
    add_preload_file(${target}_first preload_${major} ${map} ${major}/${place} ${major}-first ${options})
    linker_arguments(${target}_first "--filter=${runtime}" arguments)
    target_link_libraries(${target}_first PRIVATE ${arguments})
  endforeach()
endforeach()

function(add_preload_for_front name)
  add_preload_layer(preload_${name} bindings.c open_driver.c stubs.c ${ARGN})
  target_include_directories(lite_preload_${name} SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
  target_compile_definitions(lite_preload_${name} PRIVATE FRONT_FILE="cudart-lite-${name}.so")
  foreach(place IN LISTS places)
    string(MAKE_C_IDENTIFIER ${place}_for_${name} target)
    add_preload_file(${target} preload_${name} ${CMAKE_CURRENT_SOURCE_DIR}/stubs.map front/${place} ${name}
      LINKER:--hash-style=both,-z,separate-code)
  endforeach()
endfunction()

add_preload_for_front(front)
add_preload_for_front(recorder pytorch.c)
target_compile_definitions(lite_preload_recorder PRIVATE FOR_RECORDER)
target_include_directories(lite_preload_recorder PRIVATE ${PROJECT_BINARY_DIR}/generated)
set_target_properties(lite_preload_12 lite_preload_front PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
