# A project of its own, for scripts/slow/fuzz.sh: it needs clang, and only the parsers.
cmake_minimum_required(VERSION 3.22)
project(opgauge_fuzz CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)

set(root ${PROJECT_SOURCE_DIR}/../..)
set(sources
  base/log base/names base/numbers base/text config/import/importer config/import/ranges
  formats/node formats/python_literal model/tolerance tensor/data_spec tensor/dtype tensor/element
  tensor/generator tensor/layout tensor/shape tensor/special_values)
list(TRANSFORM sources REPLACE ".+" "${root}/src/\\0.cpp")

add_compile_options(-O1 -gline-tables-only -ffunction-sections -D_GLIBCXX_ASSERTIONS
                    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_library(parsers STATIC ${sources})
target_include_directories(parsers PUBLIC ${root}/src ${root}/kernels/include)
target_link_libraries(parsers PUBLIC fmt::fmt spdlog::spdlog)

file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(path ${fuzzers})
  get_filename_component(name ${path} NAME_WE)
  add_executable(${name} ${path})
  target_link_libraries(${name} PRIVATE parsers)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer,address,undefined -Wl,--gc-sections)
endforeach()
