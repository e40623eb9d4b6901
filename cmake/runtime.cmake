# add_runtime(TARGET MAJOR) builds the shared library TARGET and the archive TARGET_static, from
# src/ and compat/cudaMAJOR/, into a folder that ldconfig does not scan and no other major shares.

include(${CMAKE_CURRENT_LIST_DIR}/enum_names.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/exports.cmake)

# Only these are optimised for speed; everything else is optimised for size.
set(HOT_SOURCES
  "src/api/(entry|device/device|misc/error|kernel/launch|kernel/nvcc_hooks|stream/event|stream/stream)"
  "src/api/(copy/memcpy|copy/memset|memory/memory|memory/stream_ordered)"
  "src/convert/(copy_request|staged_copy)|src/kernels/[a-z_]+|cuda1./kernel_rules"
  "src/staging/(cost_model|feed|geometry|host_side|staging)"
  "src/cache/(cache|block_table)|src/runtime/(context|primary|thread_state|waits)")
list(JOIN HOT_SOURCES | HOT_SOURCES)

# Compiles the sources once for both libraries, and lists the objects in `objects`.
function(add_objects target major generated)
  file(GLOB_RECURSE common CONFIGURE_DEPENDS src/*.c)
  list(FILTER common EXCLUDE REGEX "/src/(cli|cli/[a-z]+|launch)/[^/]*$")
  file(GLOB own CONFIGURE_DEPENDS compat/cuda${major}/*.c)
  add_library(${target}_common OBJECT ${common})
  add_library(${target}_own OBJECT ${own})
  add_library(${target}_archive_only OBJECT compat/static/unload.c ${generated}/hidden.c)
  foreach(part ${target}_common ${target}_own ${target}_archive_only)
    target_include_directories(${part} PRIVATE include src compat/cuda${major} ${generated})
    target_include_directories(${part} SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
    target_compile_definitions(${part} PRIVATE _GNU_SOURCE CUDA_COMPAT_MAJOR=${major}
      VERSION="${PROJECT_VERSION}")
    target_compile_options(${part} PRIVATE
      -Os ${WARNINGS} -fno-semantic-interposition -fno-plt
      -ffunction-sections
      # Runtime and driver types share layouts, and are cast to each other.
      -fno-strict-aliasing
      # objcopy cannot hide the archive's internal names in link-time code.
      -fno-lto)
    set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endforeach()
  foreach(source IN LISTS common own)
    if(source MATCHES "/(${HOT_SOURCES})[.]c$")
      set(options -O2 $<$<C_COMPILER_ID:GNU>:-fno-align-jumps>)
    else()
      # A frame pointer costs less code than it saves in the unwind tables.
      set(options -fno-omit-frame-pointer -momit-leaf-frame-pointer -fdata-sections)
    endif()
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${options}")
  endforeach()
  if(major EQUAL 12)
    # The functions that only CUDA 13 declares are compiled too, and the linker drops them.
    target_compile_options(${target}_common PRIVATE -Wno-missing-prototypes
      "SHELL:-include cuda_runtime_compat.h" "SHELL:-include names_of_13.h")
    set_target_properties(${target}_common ${target}_archive_only PROPERTIES
      EXPORT_COMPILE_COMMANDS OFF)
  endif()
  set(objects $<TARGET_OBJECTS:${target}_common> $<TARGET_OBJECTS:${target}_own> PARENT_SCOPE)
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
  set(objects ${ARGN} $<TARGET_OBJECTS:${runtime}_archive_only>)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_C_FLAGS}")
  list(FILTER flags EXCLUDE REGEX sanitize)
  # libgcc goes in too, because Rust links without it.
  add_custom_command(OUTPUT ${target}.o
    COMMAND ${CMAKE_C_COMPILER} ${flags} -r -nostdlib -o ${target}.o ${objects} -lgcc
    COMMAND ${CMAKE_OBJCOPY} --keep-global-symbols=${names_file} ${target}.o
    DEPENDS ${runtime}_common ${runtime}_own ${runtime}_archive_only ${objects} ${names_file}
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
  add_objects(${target} ${major} ${generated})
  add_shared_library(${target} ${major} ${generated}/exports.map ${objects})
  add_archive(${target} ${generated}/exports.names ${objects})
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
