# add_preload(MAJOR) builds the libraries that `cudart-lite run` preloads. docs/architecture.md
# explains them.

function(add_preload_file target major folder name)
  add_library(${target} MODULE $<TARGET_OBJECTS:preload_${major}>)
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE -fno-sanitize=all ${HARDENED}
    LINKER:-soname,libcudart.so.${major},--gc-sections,-z,defs,-z,initfirst,-z,nodelete
    "LINKER:--version-script=${PROJECT_BINARY_DIR}/generated/${major}/nodes.map")
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  install(TARGETS ${target} DESTINATION ${INSTALL_ROOT}${folder})
  add_dependencies(cudart_lite_command ${target})
endfunction()

function(add_preload major)
  file(GLOB sources CONFIGURE_DEPENDS compat/preload/*.c src/launch/*.c)
  add_library(preload_${major} OBJECT ${sources} ${SETTINGS_SOURCES})
  target_include_directories(preload_${major} PRIVATE src)
  target_compile_definitions(preload_${major} PRIVATE _GNU_SOURCE MAJOR=${major})
  # dlopen must end in a tail call, and back_out.c runs before any sanitizer is ready.
  target_compile_options(preload_${major} PRIVATE -O2 -fno-sanitize=all -fvisibility=hidden
    -ffunction-sections -fno-lto ${WARNINGS})
  set_target_properties(preload_${major} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  if(major EQUAL 12)
    set_target_properties(preload_12 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()

  # One copy for each value that distributions give to $LIB, because a wheel holds no links. The
  # first serves when make or a shell has expanded it to nothing.
  foreach(place preload preload/lib preload/lib64 preload/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
    string(MAKE_C_IDENTIFIER ${place}_for_${major} target)
    string(REGEX REPLACE "[^/]+" .. up ${place})
    set(runtime "$ORIGIN/${up}/libcudart.so.${major}")
    set(folder lib/cudart-lite/${major}/${place})
    add_preload_file(${target} ${major} ${folder} cudart-lite-preload-${major})
    need_by_name(${target} ${runtime})
    add_preload_file(${target}_first ${major} ${folder} cudart-lite-preload-${major}-first)
    linker_arguments(${target}_first "--filter=${runtime}" arguments)
    target_link_libraries(${target}_first PRIVATE ${arguments})
  endforeach()
endfunction()
