# The libraries that `cudart-lite run` preloads. docs/architecture.md explains them.
add_layer(launch entries.c runtime_name.c)

function(add_preload_file target major folder name)
  add_library(${target} MODULE $<TARGET_OBJECTS:lite_preload_${major}>)
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE -fno-sanitize=all ${HARDENED}
    LINKER:-soname,libcudart.so.${major},--gc-sections,-z,defs,-z,initfirst,-z,nodelete
    "LINKER:--version-script=${PROJECT_BINARY_DIR}/generated/${major}/nodes.map")
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name})
  place_library(${target} ${folder})
endfunction()

foreach(major 12 13)
  add_layer(preload_${major} back_out.c entries.c loader.c redirect.c replaced.c runtime_name.c
    sanitizer.c ../os/setting_syntax.c ../os/settings.c ../os/watchers.c)
  target_compile_definitions(lite_preload_${major} PRIVATE MAJOR=${major})
  target_compile_options(lite_preload_${major} PRIVATE -fno-sanitize=all -fvisibility=hidden)
  foreach(place preload preload/lib preload/lib64 preload/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
    string(MAKE_C_IDENTIFIER ${place}_for_${major} target)
    string(REGEX REPLACE "[^/]+" .. up ${place})
    set(runtime "$ORIGIN/${up}/libcudart.so.${major}")
    add_preload_file(${target} ${major} ${major}/${place} cudart-lite-preload-${major})
    need_by_name(${target} ${runtime})
    add_preload_file(${target}_first ${major} ${major}/${place} cudart-lite-preload-${major}-first)
    linker_arguments(${target}_first "--filter=${runtime}" arguments)
    target_link_libraries(${target}_first PRIVATE ${arguments})
  endforeach()
endforeach()
