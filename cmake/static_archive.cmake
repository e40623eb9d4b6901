# add_static_archive(TARGET SOURCES...) builds libcudart_static.a beside the shared library.
#
# It holds one object, so that everything but the API can be made local. The API is hidden, as in
# NVIDIA's archive, so that each plug-in that carries a copy calls its own.
function(add_static_archive target)
  add_library(${target}_objects OBJECT ${ARGN} compat/static/unload.c)
  target_link_libraries(${target}_objects PRIVATE runtime_options)
  # objcopy cannot hide names that are still in the compiler's own form.
  target_compile_options(${target}_objects PRIVATE -fno-lto)
  set_target_properties(${target}_objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden EXPORT_COMPILE_COMMANDS OFF)

  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS exports.map)
  file(READ exports.map map)
  string(REGEX MATCHALL "\n +[A-Za-z0-9_]+" names "${map}")
  list(TRANSFORM names STRIP)
  list(JOIN names "\n" names)
  file(CONFIGURE OUTPUT ${target}.names CONTENT "${names}\n")

  # libgcc goes in too, because Rust links without it.
  add_custom_command(OUTPUT ${target}.o
    COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -o ${target}.o $<TARGET_OBJECTS:${target}_objects> -lgcc
    COMMAND ${CMAKE_OBJCOPY} --keep-global-symbols=${target}.names ${target}.o
    DEPENDS ${target}_objects $<TARGET_OBJECTS:${target}_objects> ${PROJECT_BINARY_DIR}/${target}.names
    COMMAND_EXPAND_LISTS VERBATIM)

  add_library(${target} STATIC ${PROJECT_BINARY_DIR}/${target}.o)
  target_include_directories(${target} INTERFACE include)
  target_link_libraries(${target} INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME cudart_static LINKER_LANGUAGE C
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${LIBRARY_FOLDER})
endfunction()
