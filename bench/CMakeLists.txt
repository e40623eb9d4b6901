nvcc_build(kernels.fatbin SOURCES kernels.cu FLAGS --fatbin ${KERNEL_ARCHITECTURES})
foreach(program one_copy requests thrust_loop)
  nvcc_build(${program} SOURCES programs/${program}.cu
    FLAGS -O2 ${KERNEL_ARCHITECTURES} -Xlinker -rpath=${VENDOR_LIBRARY_DIR})
endforeach()
foreach(program footprint static_worker)
  nvcc_build(${program} VENDOR_STATIC SOURCES programs/${program}.cu
    FLAGS -O2 ${KERNEL_ARCHITECTURES})
endforeach()
add_custom_target(benchmark_programs${TAG}
  DEPENDS footprint one_copy requests static_worker thrust_loop)
if(MAJOR EQUAL 13)
  foreach(program registration soak)
    add_executable(${program} programs/${program}.cpp)
    target_link_libraries(${program} PRIVATE vendor_runtime test_support)
    # Registration looks its functions up by name.
    target_link_options(${program} PRIVATE LINKER:--no-as-needed)
  endforeach()
  add_library(unit_library MODULE programs/unit_library.cpp)
  target_include_directories(unit_library SYSTEM PRIVATE ${VENDOR_INCLUDE_DIR})
  target_compile_definitions(registration PRIVATE UNIT_LIBRARY="$<TARGET_FILE:unit_library>")
  add_dependencies(registration unit_library)
  add_executable(limit_cost programs/limit_cost.c)
  target_include_directories(limit_cost SYSTEM PRIVATE ${VENDOR_INCLUDE_DIR})
  target_compile_definitions(limit_cost PRIVATE _GNU_SOURCE)
  target_link_libraries(limit_cost PRIVATE cudart_lite ${CMAKE_DL_LIBS})
  add_dependencies(benchmark_programs limit_cost registration soak benchmark cudart_lite_command)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(benchmark${TAG} ${sources} kernels.fatbin)
add_dependencies(benchmark${TAG} cudart_lite${TAG})
set_target_properties(benchmark${TAG} PROPERTIES OUTPUT_NAME benchmark)
target_compile_options(benchmark${TAG} PRIVATE -O2)
target_include_directories(benchmark${TAG} SYSTEM PRIVATE ${VENDOR_INCLUDE_DIR})
target_link_libraries(benchmark${TAG} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(benchmark${TAG} PRIVATE
  VENDOR_LIBRARY="${VENDOR_RUNTIME}"
  OUR_LIBRARY="$<TARGET_FILE:cudart_lite${TAG}>"
  KERNEL_FATBIN="${CMAKE_CURRENT_BINARY_DIR}/kernels.fatbin")
