# A project that takes cudart-lite from an installation or, given REPOSITORY, from git.
cmake_minimum_required(VERSION 3.21)
project(consumer C)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(cudart-lite GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(cudart-lite)
else()
  find_package(cudart-lite 0.1 REQUIRED)
endif()

foreach(runtime cudart12 cudart13 cudart12_static cudart13_static)
  add_executable(${runtime} main.c)
  target_link_libraries(${runtime} PRIVATE cudart-lite::${runtime} cudart-lite::shims)
endforeach()
