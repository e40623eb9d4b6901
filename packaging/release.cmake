# A toolchain file for releases: Debian's GCC for ARCH, on conda-forge's sysroot of glibc 2.17.
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ARCH SYSROOT)
cmake_host_system_information(RESULT host QUERY OS_PLATFORM)
if(NOT ARCH STREQUAL host)
  set(CMAKE_SYSTEM_NAME Linux)
  set(CMAKE_SYSTEM_PROCESSOR ${ARCH})
  set(CMAKE_CROSSCOMPILING_EMULATOR qemu-${ARCH} -L ${SYSROOT})
endif()
set(CMAKE_C_COMPILER ${ARCH}-linux-gnu-gcc)
set(OLDEST_GLIBC 2.17 CACHE STRING "")

# Debian's GCC searches its own glibc's folders even with --sysroot, so override the search paths.
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=include
  OUTPUT_VARIABLE compiler_headers OUTPUT_STRIP_TRAILING_WHITESPACE)
set(CMAKE_C_FLAGS_INIT "--sysroot=${SYSROOT} -B${SYSROOT}/usr/lib64 -nostdinc \
-isystem ${compiler_headers} -isystem ${SYSROOT}/usr/include")
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT
    "-L${SYSROOT}/lib64 -L${SYSROOT}/usr/lib64 -Wl,-rpath-link,${SYSROOT}/lib64")
endforeach()
