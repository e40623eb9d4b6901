# exports.map lists the exports of CUDA 13. Another major version lists the names to add and remove
# in its exports.txt. write_exports(MAJOR FOLDER) makes these files from them:
#   exports.map    the linker's version script
#   nodes.map      the same version nodes with no names in them, for the preload library
#   exports.names  one name on each line
#   every_call.h   the names that have a call id
#   hidden.c       marks every export as hidden, for the archive
function(write_exports major folder)
  file(GLOB differences compat/cuda${major}/exports.txt)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS exports.map ${differences})
  file(READ exports.map map)
  names_in("${map}" calls)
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
      list(APPEND calls ${name})
    endif()
  endforeach()
  file(CONFIGURE OUTPUT ${folder}/exports.map CONTENT "${map}")

  string(REGEX MATCHALL "[A-Za-z0-9_.]+ {" nodes "${map}")
  list(JOIN nodes "};\n" nodes)
  file(CONFIGURE OUTPUT ${folder}/nodes.map CONTENT "${nodes}};\n")

  names_in("${map}" names)
  write_each(${folder}/exports.names "" "\\0\n" ${names})
  write_each(${folder}/hidden.c "" "__asm__(\".hidden \\0\");\n" ${names})
  list(FILTER calls EXCLUDE REGEX "_ptsz$")
  write_each(${folder}/every_call.h "#define EVERY_CALL(X)" " X(\\0)" ${calls})
endfunction()

function(names_in map result)
  string(REGEX MATCHALL "\n    [A-Za-z0-9_]+" names "${map}")
  list(TRANSFORM names STRIP)
  set(${result} ${names} PARENT_SCOPE)
endfunction()

# Writes the start, and then the pattern once for each further argument, which \0 stands for.
function(write_each file start pattern)
  set(text "${start}")
  foreach(name IN LISTS ARGN)
    string(REPLACE "\\0" ${name} item "${pattern}")
    string(APPEND text "${item}")
  endforeach()
  file(CONFIGURE OUTPUT ${file} CONTENT "${text}")
endfunction()
