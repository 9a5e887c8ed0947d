# A project of its own, for scripts/slow/fuzz.sh: it needs clang, and only the parsers.
cmake_minimum_required(VERSION 3.22)
project(opgauge_fuzz CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_path(UTF8_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_library(YAML_LIBRARY yaml REQUIRED)

set(root ${PROJECT_SOURCE_DIR}/../..)
set(patterns base/* formats/* formula/* ops/* tensor/* config/import/importer config/import/ranges
  model/tolerance)
list(TRANSFORM patterns REPLACE ".+" "${root}/src/\\0.cpp")
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
# The catalogue refers to the embedded files, and the fuzzers need none of them.
configure_file(${root}/src/base/assets.cpp.in assets.cpp @ONLY)
list(APPEND sources ${PROJECT_BINARY_DIR}/assets.cpp)

add_compile_options(-O1 -gline-tables-only -ffunction-sections -D_GLIBCXX_ASSERTIONS
                    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_library(parsers STATIC ${sources})
target_include_directories(parsers PUBLIC ${root}/src ${root}/kernels/include)
target_include_directories(parsers SYSTEM PRIVATE ${UTF8_INCLUDE_DIR})
target_link_libraries(parsers PUBLIC fmt::fmt spdlog::spdlog ${YAML_LIBRARY} xxhash)

file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(path ${fuzzers})
  get_filename_component(name ${path} NAME_WE)
  add_executable(${name} ${path})
  target_link_libraries(${name} PRIVATE parsers)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer,address,undefined -Wl,--gc-sections)
endforeach()
