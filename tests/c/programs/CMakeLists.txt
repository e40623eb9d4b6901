function(add_program_test name check program)
  cmake_path(ABSOLUTE_PATH program BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  string(REGEX MATCH "gpu|simulated" place ${check})
  set(test ${TEST_PREFIX}program.${place}.${name})
  add_test(NAME ${test} COMMAND ${Python3_EXECUTABLE}
    ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/run.py ${BUILD_FOLDER} ${check} ${program} ${ARGN})
  set_tests_properties(${test} PROPERTIES LABELS ${place} SKIP_RETURN_CODE 77)
endfunction()

function(nvcc_program name)
  nvcc_build(${name} ${ARGN} ${KERNEL_ARCHITECTURES})
  add_custom_target(program_${name}${TAG} ALL DEPENDS ${name})
endfunction()

# Builds the kernel programs as PREFIX_NAME with another toolkit, if it is there.
function(add_programs_of toolkit prefix check)
  set(NVCC ${toolkit}/bin/nvcc)
  file(GLOB VENDOR_LIBRARY_DIR ${toolkit}/targets/*/lib)
  if(NOT VENDOR_LIBRARY_DIR)
    set(VENDOR_LIBRARY_DIR ${toolkit}/lib)
  endif()
  if(toolkit AND EXISTS ${NVCC})
    add_kernel_programs(${prefix}_ "")
  endif()
  foreach(name IN LISTS kernel_programs)
    add_program_test(${prefix}_${name} ${check} ${prefix}_${name})
  endforeach()
endfunction()

set(kernel_programs plain relocatable managed nested thrust)
function(add_kernel_programs prefix suffix)
  nvcc_program(${prefix}plain${suffix} ${ARGN} SOURCES kernels.cu FLAGS)
  nvcc_program(${prefix}relocatable${suffix} ${ARGN} SOURCES linked_main.cu linked_part.cu
    FLAGS -rdc=true)
  nvcc_program(${prefix}managed${suffix} ${ARGN} SOURCES managed.cu FLAGS)
  nvcc_program(${prefix}nested${suffix} ${ARGN} SOURCES nested.cu FLAGS -rdc=true)
  nvcc_program(${prefix}thrust${suffix} ${ARGN} SOURCES thrust.cu FLAGS)
endfunction()

add_kernel_programs("" "")
add_kernel_programs("" _static STATIC)
foreach(name IN LISTS kernel_programs)
  add_program_test(${name} gpu ${name})
  add_program_test(${name}_static static_gpu ${name}_static)
endforeach()
nvcc_program(per_thread SOURCES kernels.cu FLAGS --default-stream per-thread)
add_program_test(per_thread gpu per_thread)
foreach(name plain thrust)
  add_program_test(${name}_sanitized sanitizer_gpu ${name})
endforeach()

foreach(number 1 2)
  nvcc_program(libcarrier${number}.so STATIC SOURCES carrier.cu
    FLAGS -shared -Xcompiler -fPIC -DPLUGIN=${number})
endforeach()
add_executable(carrier_host${TAG} carrier_host.c)
target_link_libraries(carrier_host${TAG} PRIVATE test_support)
set_target_properties(carrier_host${TAG} PROPERTIES OUTPUT_NAME carrier_host BUILD_RPATH "$ORIGIN")
add_program_test(carriers carriers_gpu carrier_host)
add_program_test(carriers carriers_simulated carrier_host)

add_executable(relinked${TAG} relinked.c)
add_dependencies(relinked${TAG} cudart_lite${TAG})
set_target_properties(relinked${TAG} PROPERTIES OUTPUT_NAME relinked)
target_compile_definitions(relinked${TAG} PRIVATE CUDA_COMPAT_MAJOR=${MAJOR})
target_include_directories(relinked${TAG} PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_directories(relinked${TAG} PRIVATE ${PROJECT_BINARY_DIR}/${LIBRARY_FOLDER})
target_link_libraries(relinked${TAG} PRIVATE -lcudart_lite test_support)
target_link_options(relinked${TAG} PRIVATE LINKER:--disable-new-dtags)
add_program_test(relinked relinked_gpu relinked)
add_program_test(relinked relinked_simulated relinked)

# The doctor's tests inspect `plain` and `plain_static`.
build_for_quick_tests(program_plain program_plain_static program_libcarrier1.so
  program_libcarrier2.so carrier_host relinked)

if(MAJOR EQUAL 12)
  add_programs_of("${OLDEST_CUDA_ROOT}" oldest gpu)
  return()
endif()
add_programs_of("${NEWEST_CUDA_ROOT}" newest newest_gpu)

nvcc_program(huge_copies SOURCES huge_copies.cu FLAGS -O2)
add_program_test(huge_copies gpu huge_copies)
nvcc_program(one_kernel SOURCES one_kernel.cu FLAGS)
build_for_quick_tests(program_one_kernel)
add_program_test(root root_gpu one_kernel)
add_program_test(root root_simulated one_kernel)

# cuBLAS is too large to fetch, so this test runs only if the toolkit has it.
if(EXISTS ${VENDOR_LIBRARY_DIR}/libcublas.so)
  nvcc_program(cublas SOURCES cublas.cu FLAGS -lcublas)
endif()
add_program_test(cublas gpu cublas)

find_program(RUSTC rustc)
if(RUSTC)
  add_custom_command(OUTPUT rust_client DEPENDS client.rs VERBATIM
    COMMAND ${RUSTC} --edition 2021 -O -C strip=symbols -L ${VENDOR_LIBRARY_DIR}
      ${CMAKE_CURRENT_SOURCE_DIR}/client.rs -o rust_client)
  add_custom_target(program_rust ALL DEPENDS rust_client)
  build_for_quick_tests(program_rust)
endif()
add_program_test(rust gpu rust_client)
add_program_test(rust simulated rust_client)

foreach(name torch_training torch_snapshots torch_compiled torch_sharing torch_async_allocator torch_nccl
    torchvision_ops jax_training)
  add_program_test(${name} python_gpu ${CMAKE_CURRENT_SOURCE_DIR}/frameworks/${name}.py)
endforeach()
