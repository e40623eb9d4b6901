# Writes unlisted_functions.h, with the symbols of cuda.h that have no row in src/hooks/list.h:
# those that every driver from CUDA 12.1 on exports, and the later ones.
function(write_unlisted_functions folder)
  set(list_file ${PROJECT_SOURCE_DIR}/src/hooks/list.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list_file})
  file(READ ${list_file} rows)
  file(READ ${CUDA_INCLUDE_DIR}/cuda.h header)
  string(REPLACE "CUDAAPI\n" "CUDAAPI " header "${header}")
  file(READ ${CUDA_INCLUDE_DIR}/cudaTypedefs.h types)

  string(REGEX MATCHALL "\\(X, cu[A-Za-z0-9_]+" listed "${rows}")
  string(REGEX MATCHALL "\\(X, cu[A-Za-z0-9_]+, [0-9]+, _pt.." twins "${rows}")
  list(TRANSFORM twins REPLACE ", [0-9]+, " "")
  list(APPEND listed ${twins})
  list(TRANSFORM listed REPLACE "\\(X, " "")

  string(REGEX MATCHALL "CUresult CUDAAPI cu[A-Za-z0-9_]+|#define cu[A-Za-z0-9_]+ +cu[A-Za-z0-9_]+"
    symbols "${header}")
  string(REGEX MATCHALL "__CUDA_API_PT..\\(cu[A-Za-z0-9_]+" twins "${header}")
  set(plain_twins ${twins})
  list(TRANSFORM twins REPLACE ".*PTDS\\((.*)" "\\1_ptds")
  list(TRANSFORM twins REPLACE ".*PTSZ\\((.*)" "\\1_ptsz")
  list(APPEND symbols ${twins} ${plain_twins})
  list(TRANSFORM symbols REPLACE ".*[ (]" "")
  list(REMOVE_DUPLICATES symbols)
  # Private export tables pass untouched, and the second is only an inline function.
  list(REMOVE_ITEM symbols ${listed} cuGetExportTable cuGetProcAddress_v2_ptsz)
  # No 64-bit program calls these first forms, but UCX patches them, which a pass-through defeats.
  list(REMOVE_ITEM symbols cuMemAlloc cuMemAllocPitch cuMemFree)

  string(REGEX MATCHALL "PFN_cu[A-Za-z0-9]+_v[0-9]+" signatures "${types}")
  foreach(signature IN LISTS signatures)
    string(REGEX MATCH "PFN_(.*)_v(.*)" unused ${signature})
    if(CMAKE_MATCH_2 GREATER 12010)
      set(has_later_${CMAKE_MATCH_1} ON)
    else()
      set(has_early_${CMAKE_MATCH_1} ON)
    endif()
  endforeach()

  # The header does not say which signature a suffix such as _v2 stands for, so in doubt it is later.
  set(undefined "")
  foreach(symbol IN LISTS symbols)
    string(REGEX REPLACE "_.*" "" name ${symbol})
    string(APPEND undefined "#undef ${symbol}\n")
    if(has_early_${name} AND NOT (has_later_${name} AND symbol MATCHES "_v[0-9]"))
      string(APPEND early " X(${symbol}, 0)")
    else()
      string(APPEND later " X(${symbol}, 0)")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT ${folder}/unlisted_functions.h CONTENT
    "${undefined}#define EARLY_UNLISTED_FUNCTIONS(X)${early}\n#define LATER_UNLISTED_FUNCTIONS(X)${later}\n")
endfunction()
