# Linker steps that the libraries and the command share.

set(HARDENED LINKER:-z,relro,-z,now,-z,noexecstack)

# Makes `target` need a library by a name that no file has at link time.
function(need_by_name target name)
  string(MAKE_C_IDENTIFIER "needs_${name}" stand_in)
  if(NOT TARGET ${stand_in})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/empty.c CONTENT "typedef int nothing;\n")
    add_library(${stand_in} SHARED ${PROJECT_BINARY_DIR}/generated/empty.c)
    set_target_properties(${stand_in} PROPERTIES EXPORT_COMPILE_COMMANDS OFF
      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
    # The last -soname wins, and libraries come last on the command line.
    linker_arguments(${stand_in} "-soname=${name}" arguments)
    target_link_libraries(${stand_in} PRIVATE ${arguments})
  endif()
  add_dependencies(${target} ${stand_in})
  target_link_options(${target} PRIVATE
    LINKER:--push-state,--no-as-needed,$<TARGET_FILE:${stand_in}>,--pop-state)
endfunction()

# Passes linker arguments in a file, where no generator or shell can expand $ORIGIN.
function(linker_arguments target text result)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${target}.arguments CONTENT "${text}\n" @ONLY)
  set(${result} -Wl,@${PROJECT_BINARY_DIR}/generated/${target}.arguments PARENT_SCOPE)
endfunction()
