# What is installed beside the libraries, and the packages that CPack makes of it all.
include(CMakePackageConfigHelpers)

install(TARGETS cudart_lite_command DESTINATION ${INSTALL_ROOT}bin)
install(FILES docs/cudart-lite.1 DESTINATION ${INSTALL_ROOT}share/man/man1)
install(FILES LICENSE DESTINATION ${INSTALL_ROOT}share/doc/cudart-lite)
install(DIRECTORY include/ DESTINATION ${INSTALL_ROOT}include)
# The shims get their own folder, so they replace NVIDIA's headers only for builds that opt in.
install(DIRECTORY compat/include/ DESTINATION ${INSTALL_ROOT}include/cudart-lite)

foreach(major 12 13)
  configure_file(packaging/cudart-lite.pc.in cudart-lite-${major}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/cudart-lite-${major}.pc
    DESTINATION ${INSTALL_ROOT}lib/pkgconfig)
endforeach()

add_library(cudart_lite_shims INTERFACE)
add_library(cudart-lite::shims ALIAS cudart_lite_shims)
set_target_properties(cudart_lite_shims PROPERTIES EXPORT_NAME shims)
target_include_directories(cudart_lite_shims INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/compat/include> $<INSTALL_INTERFACE:include/cudart-lite>)
install(TARGETS cudart_lite_shims EXPORT cudart-lite)

# A wheel is staged under absolute paths, which the CMake package would record.
if(SKBUILD)
  return()
endif()
write_basic_package_version_file(cudart-lite-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT cudart-lite NAMESPACE cudart-lite:: FILE targets.cmake
  DESTINATION lib/cmake/cudart-lite)
install(FILES packaging/cudart-lite-config.cmake
  ${PROJECT_BINARY_DIR}/cudart-lite-config-version.cmake DESTINATION lib/cmake/cudart-lite)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The cudart-lite project")
  set(CPACK_PACKAGE_DESCRIPTION "Libraries for CUDA 12 and 13, a launcher, and a doctor.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libs)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
  else()
    set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE amd64)
  endif()
  # A build needs at least the glibc version that it was built against.
  execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE host_glibc)
  string(REGEX MATCH "[0-9]+[.][0-9]+" host_glibc "${host_glibc}")
  set(OLDEST_GLIBC ${host_glibc} CACHE STRING "The glibc that the packages ask for")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= ${OLDEST_GLIBC})")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS binutils)
  include(CPack)
endif()
