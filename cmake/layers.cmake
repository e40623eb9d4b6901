# Each folder of src is a layer or a product, and its CMakeLists.txt names its sources.

# Sets what all of the product's code is compiled with.
function(compile_as_product target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE VERSION="${PROJECT_VERSION}")
  target_compile_options(${target} PRIVATE -O2 -Wpedantic -Wshadow -Wmissing-prototypes
    -fno-semantic-interposition -fno-plt -ffunction-sections
    # Runtime and driver types share layouts, and are cast to each other.
    -fno-strict-aliasing
    # objcopy cannot hide the archive's internal names in link-time code.
    -fno-lto)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

# Adds the headers of the driver, and those of one major version of the runtime.
function(compile_for_major target major)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/compat/cuda${major} ${PROJECT_BINARY_DIR}/generated/${major})
  target_include_directories(${target} SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
  target_compile_definitions(${target} PRIVATE CUDA_COMPAT_MAJOR=${major})
endfunction()

# add_layer(NAME SOURCE...) makes the object library lite_NAME.
function(add_layer name)
  add_library(lite_${name} OBJECT ${ARGN})
  compile_as_product(lite_${name})
endfunction()

# The same for code that depends on the major version. It makes lite_NAME_12 and lite_NAME_13.
function(add_layer_for_each_major name)
  foreach(major 12 13)
    add_layer(${name}_${major} ${ARGN})
    compile_for_major(lite_${name}_${major} ${major})
  endforeach()
  # The functions that only CUDA 13 declares are compiled too, and the linker drops them.
  target_compile_options(lite_${name}_12 PRIVATE -Wno-missing-prototypes
    "SHELL:-include cuda_runtime_compat.h" "SHELL:-include names_of_13.h")
  set_target_properties(lite_${name}_12 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

# For code that no inner loop runs.
function(optimise_for_size)
  set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -Os)
endfunction()

# UCX hooks the functions that allocate and free by writing a jump over their first bytes, and can
# move only the instructions that set up a frame.
function(keep_prologues_movable sources)
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS
    "-fno-omit-frame-pointer;-fcf-protection=none;$<$<C_COMPILER_ID:GNU>:-fno-shrink-wrap;-fno-schedule-insns2>")
endfunction()

# Sets `result` to the objects of the layers that follow, for a target's sources.
function(objects_of result)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_OBJECTS:lite_\\0>" OUTPUT_VARIABLE objects)
  set(${result} ${objects} PARENT_SCOPE)
endfunction()

# Builds a library in a folder of lib/cudart-lite, and installs it in the same place.
function(place_library target folder)
  set(path lib/cudart-lite/${folder})
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${path})
  install(TARGETS ${target} DESTINATION ${INSTALL_ROOT}${path})
  add_dependencies(libraries ${target})
endfunction()
