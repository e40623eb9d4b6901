# A front links the layers as built for CUDA 12, because those accept the oldest drivers.
add_layer(front front.c)
compile_for_major(lite_front 12)

function(add_front name)
  objects_of(objects ${ARGN} front hooks_12 staging_12 counters ledger log driver_12 settings os)
  add_library(${name} MODULE ${objects})
  target_link_libraries(${name} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  set(map ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  target_link_options(${name} PRIVATE ${HARDENED}
    LINKER:--gc-sections,-Bsymbolic-functions,-z,defs "LINKER:--version-script=${map}")
  set_target_properties(${name} PROPERTIES PREFIX cudart-lite- LINK_DEPENDS ${map})
  need_by_name(${name} libcuda.so.1)
  place_library(${name} front)
endfunction()

add_front(front)
