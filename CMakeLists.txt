cmake_minimum_required(VERSION 3.25)
project(opgauge VERSION 0.2.0 LANGUAGES CXX)

option(OPGAUGE_BUILD_TESTS "Build the tests and the example" OFF)

include(cmake/Defaults.cmake)

add_subdirectory(kernels)
add_subdirectory(src)
include(cmake/Install.cmake)

if(OPGAUGE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
