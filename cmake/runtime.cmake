# add_runtime(TARGET MAJOR) builds the shared library TARGET and the archive TARGET_static, from
# src/ and compat/cudaMAJOR/, into a folder that ldconfig does not scan and no other major shares.

include(${CMAKE_CURRENT_LIST_DIR}/enum_names.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/exports.cmake)

function(layers_of_runtime result major)
  set(own compat hot_api api runtime hooks staging call_log driver)
  list(TRANSFORM own APPEND _${major})
  set(${result} ${own} counters ledger log settings os PARENT_SCOPE)
endfunction()

function(add_shared_library target major map_file)
  add_library(${target} SHARED ${ARGN})
  target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE
    "LINKER:--version-script=${map_file}" LINKER:--no-undefined-version LINKER:--gc-sections
    LINKER:-Bsymbolic-functions LINKER:-z,defs ${HARDENED}
    # Worker threads and queued callbacks run our code, so dlclose must not unmap it.
    LINKER:-z,nodelete)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME cudart SUFFIX .so.${major} LINK_DEPENDS ${map_file})
endfunction()

# Like NVIDIA's, the archive holds one object, so it links wherever it stands after the first CUDA
# call. Our internal names are made local. The API is hidden, so that each plug-in calls its own copy.
function(add_archive runtime names_file)
  set(target ${runtime}_static)
  objects_of(objects ${ARGN})
  list(TRANSFORM ARGN PREPEND lite_ OUTPUT_VARIABLE layers)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_C_FLAGS}")
  list(FILTER flags EXCLUDE REGEX sanitize)
  # libgcc goes in too, because Rust links without it.
  add_custom_command(OUTPUT ${target}.o
    COMMAND ${CMAKE_C_COMPILER} ${flags} -r -nostdlib -o ${target}.o ${objects} -lgcc
    COMMAND ${CMAKE_OBJCOPY} --keep-global-symbols=${names_file} ${target}.o
    DEPENDS ${layers} ${objects} ${names_file}
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(${target} STATIC ${PROJECT_BINARY_DIR}/${target}.o)
  target_link_libraries(${target} INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME cudart_static LINKER_LANGUAGE C)
endfunction()

function(add_link folder link file)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  file(CREATE_LINK ${file} ${PROJECT_BINARY_DIR}/${folder}/${link} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/${folder}/${link} DESTINATION ${INSTALL_ROOT}${folder})
endfunction()

function(add_runtime target major)
  set(folder lib/cudart-lite/${major})
  set(generated ${PROJECT_BINARY_DIR}/generated/${major})
  write_exports(${major} ${generated})
  write_enum_names(${generated})
  layers_of_runtime(layers ${major})
  objects_of(objects ${layers})
  add_shared_library(${target} ${major} ${generated}/exports.map ${objects})
  add_layer(hidden_${major} ${generated}/hidden.c)
  set_target_properties(lite_hidden_${major} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_archive(${target} ${generated}/exports.names ${layers} unload_${major} hidden_${major})
  foreach(library ${target} ${target}_static)
    target_include_directories(${library} INTERFACE
      $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
    target_compile_definitions(${library} INTERFACE CUDA_COMPAT_MAJOR=${major})
    set_target_properties(${library} PROPERTIES
      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
      ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  endforeach()

  # A relinked program asks for NVIDIA's soname, and only a DT_RPATH outranks LD_LIBRARY_PATH.
  add_library(${target}_with_rpath INTERFACE)
  target_link_libraries(${target}_with_rpath INTERFACE ${target})
  target_link_options(${target}_with_rpath INTERFACE LINKER:--disable-new-dtags
    "$<BUILD_INTERFACE:LINKER:-rpath,${PROJECT_BINARY_DIR}/${folder}>"
    "$<INSTALL_INTERFACE:LINKER:-rpath,$<INSTALL_PREFIX>/${folder}>")
  set_target_properties(${target}_with_rpath PROPERTIES EXPORT_NAME cudart${major})
  set_target_properties(${target}_static PROPERTIES EXPORT_NAME cudart${major}_static)
  add_library(cudart-lite::cudart${major} ALIAS ${target}_with_rpath)
  add_library(cudart-lite::cudart${major}_static ALIAS ${target}_static)
  install(TARGETS ${target} ${target}_with_rpath ${target}_static EXPORT cudart-lite
    DESTINATION ${INSTALL_ROOT}${folder})
  add_link(${folder} libcudart.so libcudart.so.${major})
  add_link(${folder} libcudart_lite.so libcudart.so.${major})
  add_link(${folder} libcudart_lite.a libcudart_static.a)
endfunction()
