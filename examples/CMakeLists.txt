add_executable(demo demo.c)
target_compile_definitions(demo PRIVATE _GNU_SOURCE)
target_link_libraries(demo PRIVATE vendor_runtime)
