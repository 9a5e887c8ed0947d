find_package(benchmark REQUIRED)
find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(YAML_INCLUDE_DIR yaml.h REQUIRED)
find_library(YAML_LIBRARY yaml REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX /cli/main.cpp$)

# The pages' styles and scripts become string literals.
file(GLOB asset_files CONFIGURE_DEPENDS html/assets/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset_files})
set(assets "")
foreach(path ${asset_files})
  get_filename_component(name ${path} NAME)
  file(READ ${path} text)
  string(APPEND assets "{\"${name}\", R\"asset(${text})asset\"},\n")
endforeach()
configure_file(html/assets.cpp.in assets.cpp @ONLY)
list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)

# Everything but main(), so that the tests can link it. Of kernels/, it sees only the headers.
add_library(opgauge_core STATIC ${sources})
target_include_directories(opgauge_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(opgauge_core SYSTEM PRIVATE ${CSV_INCLUDE_DIR} ${YAML_INCLUDE_DIR})
target_compile_definitions(opgauge_core PUBLIC OPGAUGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(opgauge_core
  PUBLIC aclnn_headers fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE benchmark::benchmark Boost::headers CLI11::CLI11 OpenSSL::Crypto spdlog::spdlog
          Threads::Threads ${CMAKE_DL_LIBS} ${CSV_LIBRARY} ${YAML_LIBRARY})

# Neither changes a result, and both let loops with comparisons in them vectorise.
target_compile_options(opgauge_core PRIVATE -fno-trapping-math -fno-math-errno)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees an overlap in every `"text" + std::string`.
  target_compile_options(opgauge_core PUBLIC -Wno-restrict)
endif()

add_executable(opgauge cli/main.cpp)
target_link_libraries(opgauge PRIVATE opgauge_core CLI11::CLI11)

# The standard headers are most of what each file compiles.
set(common_headers <algorithm> <complex> <filesystem> <functional> <map> <memory> <optional> <set>
                   <span> <string> <variant> <vector> <fmt/core.h>)
target_precompile_headers(opgauge_core PRIVATE ${common_headers})

# Only generating and judging gain from full optimisation; the rest builds much faster without it.
file(GLOB glue backend/*.cpp base/*.cpp cli/*.cpp compare/*.cpp fleet/*.cpp html/*.cpp import/*.cpp
               report/*.cpp run/*.cpp sweep/*.cpp timing/*.cpp)
list(FILTER glue EXCLUDE REGEX /base/hash.cpp$)
if(NOT OPGAUGE_SANITIZE)
  set_source_files_properties(${glue} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
endif()
