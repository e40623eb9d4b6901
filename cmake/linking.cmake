# Linker steps that the libraries and the command share.

set(HARDENED LINKER:-z,relro,-z,now,-z,noexecstack)

# Makes `target` need a library by a name that no file has at link time.
function(need_by_name target name)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/empty.c CONTENT "typedef int nothing;\n")
  add_library(${target}_needs SHARED ${PROJECT_BINARY_DIR}/generated/empty.c)
  set_target_properties(${target}_needs PROPERTIES EXPORT_COMPILE_COMMANDS OFF
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
  # The last -soname wins, and libraries come last on the command line.
  linker_arguments(${target}_needs "-soname=${name}" arguments)
  target_link_libraries(${target}_needs PRIVATE ${arguments})
  set_property(TARGET ${target}_needs PROPERTY LINK_DEPENDS
    ${PROJECT_BINARY_DIR}/generated/${target}_needs.arguments)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS $<TARGET_FILE:${target}_needs>)
  add_dependencies(${target} ${target}_needs)
  target_link_options(${target} PRIVATE
    LINKER:--push-state,--no-as-needed,$<TARGET_FILE:${target}_needs>,--pop-state)
endfunction()

# Passes linker arguments in a file, where no generator or shell can expand $ORIGIN.
function(linker_arguments target text result)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${target}.arguments CONTENT "${text}\n" @ONLY)
  set(${result} -Wl,@${PROJECT_BINARY_DIR}/generated/${target}.arguments PARENT_SCOPE)
endfunction()
