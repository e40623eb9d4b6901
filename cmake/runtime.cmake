# add_runtime(TARGET MAJOR) builds the shared library TARGET and the archive TARGET_static, from
# src/ and compat/MAJOR/, into a folder that ldconfig does not scan and no other major shares.

# exports.map is that of CUDA 13. Another major lists in exports.txt the names to add and remove.
function(write_exports major map_file names_file)
  file(GLOB differences compat/cuda${major}/exports.txt)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS exports.map ${differences})
  file(READ exports.map map)
  string(REPLACE libcudart.so.13 libcudart.so.${major} map "${map}")
  if(differences)
    file(STRINGS ${differences} changes REGEX "^[-+]")
  endif()
  foreach(change IN LISTS changes)
    string(SUBSTRING ${change} 1 -1 name)
    if(change MATCHES "^-")
      string(REPLACE "\n    ${name};" "" map "${map}")
    else()
      string(REPLACE "  local:" "    ${name};\n  local:" map "${map}")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT ${map_file} CONTENT "${map}")
  string(REGEX MATCHALL "\n    [A-Za-z0-9_]+" names "${map}")
  list(TRANSFORM names STRIP)
  list(JOIN names "\n" names)
  file(CONFIGURE OUTPUT ${names_file} CONTENT "${names}\n")
endfunction()

# Compiles the sources once, as TARGET_common and TARGET_own, and lists the objects in `objects`.
function(add_objects target major)
  file(GLOB_RECURSE common CONFIGURE_DEPENDS src/*.c)
  list(FILTER common EXCLUDE REGEX "/src/cli/[^/]*$")
  file(GLOB own CONFIGURE_DEPENDS compat/cuda${major}/*.c)
  add_library(${target}_common OBJECT ${common})
  add_library(${target}_own OBJECT ${own} ${ARGN})
  foreach(part ${target}_common ${target}_own)
    target_include_directories(${part} PRIVATE include src compat/cuda${major})
    target_include_directories(${part} SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
    target_compile_definitions(${part} PRIVATE _GNU_SOURCE CUDA_COMPAT_MAJOR=${major}
      VERSION="${PROJECT_VERSION}")
    target_compile_options(${part} PRIVATE
      -O2 -Wpedantic -Wshadow -Wmissing-prototypes -fno-semantic-interposition -fno-plt
      -ffunction-sections
      # Runtime and driver types share layouts, and are cast to each other.
      -fno-strict-aliasing)
    set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endforeach()
  if(major EQUAL 12)
    # The functions that only 13 declares are compiled too, and the linker drops them.
    target_compile_options(${target}_common PRIVATE -Wno-missing-prototypes
      "SHELL:-include cuda_runtime_compat.h" "SHELL:-include names_of_13.h")
    set_target_properties(${target}_common PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  set(objects $<TARGET_OBJECTS:${target}_common> $<TARGET_OBJECTS:${target}_own> PARENT_SCOPE)
endfunction()

function(add_shared_library target major map_file)
  add_objects(${target} ${major})
  add_library(${target} SHARED ${objects})
  target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE
    "LINKER:--version-script=${map_file}" LINKER:--no-undefined-version LINKER:--gc-sections
    LINKER:-Bsymbolic-functions LINKER:-z,defs,-z,relro,-z,now,-z,noexecstack
    # Copy threads and queued callbacks run our code, so dlclose must not unmap it.
    LINKER:-z,nodelete)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME cudart SUFFIX .so.${major} LINK_DEPENDS ${map_file})
endfunction()

# The archive holds one object, so that everything but the API can be made local. The API is hidden,
# as in NVIDIA's archive, so that each plug-in that carries a copy calls its own.
function(add_archive target major names_file)
  add_objects(${target} ${major} compat/static/unload.c)
  foreach(part ${target}_common ${target}_own)
    # objcopy cannot hide names that are still in the compiler's own form.
    target_compile_options(${part} PRIVATE -fno-lto)
    set_target_properties(${part} PROPERTIES C_VISIBILITY_PRESET hidden EXPORT_COMPILE_COMMANDS OFF)
  endforeach()
  separate_arguments(flags UNIX_COMMAND "${CMAKE_C_FLAGS}")
  list(FILTER flags EXCLUDE REGEX sanitize)
  # libgcc goes in too, because Rust links without it.
  add_custom_command(OUTPUT ${target}.o
    COMMAND ${CMAKE_C_COMPILER} ${flags} -r -nostdlib -o ${target}.o ${objects} -lgcc
    COMMAND ${CMAKE_OBJCOPY} --keep-global-symbols=${names_file} ${target}.o
    DEPENDS ${target}_common ${target}_own ${objects} ${names_file}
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
  set(stem ${PROJECT_BINARY_DIR}/exports_${major})
  write_exports(${major} ${stem}.map ${stem}.names)
  add_shared_library(${target} ${major} ${stem}.map)
  add_archive(${target}_static ${major} ${stem}.names)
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
