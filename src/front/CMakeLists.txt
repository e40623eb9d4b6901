function(add_interposer target folder behind)
  add_library(${target} MODULE ${PROJECT_SOURCE_DIR}/src/front/overrides.c ${ARGN})
  compile_as_product(${target})
  compile_for_major(${target} 12)
  target_include_directories(${target} PRIVATE . own)
  target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE ${HARDENED}
    LINKER:-soname,libcuda.so.1,--gc-sections,-Bsymbolic-functions,-z,defs,-z,nodelete
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  need_by_name(${target} ${behind})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1)
  place_library(${target} ${folder})
endfunction()

objects_of(shared hooks_12 staging_12 counters log driver_12 settings os)
add_interposer(driver_front driver libcuda-behind.so.1 ${shared}
  contexts.c copies.c front.c lean.c pinned_memory.c waits.c ../runtime/waits.c
  ../runtime/convert/staged_copy.c)
