function(add_program_test name check program)
  cmake_path(ABSOLUTE_PATH program BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  string(REGEX MATCH "gpu|simulated" place ${check})
  add_test(NAME program.${place}.${name} COMMAND ${Python3_EXECUTABLE}
    ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${PROJECT_BINARY_DIR} ${check} ${program})
  set_tests_properties(program.${place}.${name} PROPERTIES LABELS ${place} SKIP_RETURN_CODE 77)
endfunction()

function(nvcc_program name)
  nvcc_build(${name} ${ARGN} ${KERNEL_ARCHITECTURES})
  add_custom_target(program_${name} ALL DEPENDS ${name})
endfunction()

nvcc_program(plain SOURCES kernels.cu FLAGS)
nvcc_program(per_thread SOURCES kernels.cu FLAGS --default-stream per-thread)
nvcc_program(relocatable SOURCES linked_main.cu linked_part.cu FLAGS -rdc=true)
nvcc_program(managed SOURCES managed.cu FLAGS)
nvcc_program(thrust SOURCES thrust.cu FLAGS)
# Too large to fetch, so it is used where the toolkit has it.
if(EXISTS ${VENDOR_LIBRARY_DIR}/libcublas.so)
  nvcc_program(cublas SOURCES cublas.cu FLAGS -lcublas)
endif()
foreach(name plain per_thread relocatable managed thrust cublas)
  add_program_test(${name} gpu ${name})
endforeach()

add_executable(relinked relinked.c)
add_dependencies(relinked cudart_lite)
target_include_directories(relinked PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_directories(relinked PRIVATE ${PROJECT_BINARY_DIR}/${LIBRARY_FOLDER})
target_link_libraries(relinked PRIVATE -lcudart_lite test_support)
target_link_options(relinked PRIVATE LINKER:--disable-new-dtags)
add_program_test(relinked relinked_gpu relinked)
add_program_test(relinked relinked_simulated relinked)

find_program(RUSTC rustc)
if(RUSTC)
  add_custom_command(OUTPUT rust_client DEPENDS client.rs VERBATIM
    COMMAND ${RUSTC} --edition 2021 -O -C strip=symbols -L ${VENDOR_LIBRARY_DIR}
      ${CMAKE_CURRENT_SOURCE_DIR}/client.rs -o rust_client)
  add_custom_target(program_rust ALL DEPENDS rust_client)
endif()
add_program_test(rust gpu rust_client)
add_program_test(rust simulated rust_client)

add_program_test(pytorch pytorch_gpu ${CMAKE_CURRENT_SOURCE_DIR}/train.py)
