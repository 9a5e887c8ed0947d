find_package(cereal REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(Iconv REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(spdlog REQUIRED)
find_path(BOOST_INCLUDE_DIR boost/version.hpp REQUIRED)
find_path(UTF8_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

# These libraries do not always come with a CMake package.
add_library(c_libraries INTERFACE)
foreach(name ffi xxhash yaml)
  find_path(${name}_INCLUDE_DIR ${name}.h REQUIRED)
  target_include_directories(c_libraries SYSTEM INTERFACE ${${name}_INCLUDE_DIR})
  if(OPGAUGE_PORTABLE AND name STREQUAL xxhash)
    target_compile_definitions(c_libraries INTERFACE XXH_INLINE_ALL)
  else()
    find_library(${name}_LIBRARY ${name} REQUIRED)
    target_link_libraries(c_libraries INTERFACE ${${name}_LIBRARY})
  endif()
endforeach()
target_include_directories(c_libraries SYSTEM INTERFACE ${BOOST_INCLUDE_DIR} ${UTF8_INCLUDE_DIR})

# The shared builds of these two would need a newer C++ runtime than an old host has.
if(OPGAUGE_PORTABLE)
  set(fmt fmt::fmt-header-only)
  set(spdlog spdlog::spdlog_header_only)
  set_property(TARGET ${spdlog} PROPERTY INTERFACE_LINK_LIBRARIES ${fmt})
else()
  set(fmt fmt::fmt)
  set(spdlog spdlog::spdlog)
endif()

file(GLOB numeric_sources CONFIGURE_DEPENDS backend/*.cpp check/*.cpp golden/*.cpp
     golden/formula/*.cpp golden/tensor/*.cpp hardware/*.cpp ops/*.cpp tensor/*.cpp)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${numeric_sources} ${CMAKE_CURRENT_SOURCE_DIR}/cli/main.cpp)
list(FILTER numeric_sources EXCLUDE REGEX "/gemm.cpp$")

# The operators' definitions, the pages' files and the Python scripts become string literals.
file(GLOB asset_files CONFIGURE_DEPENDS report/html/assets/* python/scripts/*.py
     ${PROJECT_SOURCE_DIR}/configs/operators/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset_files})
set(assets "")
foreach(path ${asset_files})
  get_filename_component(name ${path} NAME)
  file(READ ${path} text)
  string(APPEND assets "{\"${name}\", R\"asset(${text})asset\"},\n")
endforeach()
configure_file(base/assets.cpp.in assets.cpp @ONLY)
list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)

# Only generating and judging gain from full optimisation. Of kernels/, the tool
# sees only the headers.
add_library(opgauge_numeric OBJECT ${numeric_sources})
target_include_directories(opgauge_numeric PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(opgauge_numeric
  PUBLIC aclnn_headers c_libraries ${fmt} nlohmann_json::nlohmann_json)
# Neither changes a result, and both let loops with comparisons in them vectorise.
target_compile_options(opgauge_numeric PRIVATE -fno-trapping-math -fno-math-errno)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees an overlap in every `"text" + std::string`.
  target_compile_options(opgauge_numeric PUBLIC -Wno-restrict)
endif()
opgauge_compile_by_folder(opgauge_numeric)
# Each operator family gives its parts the same names.
file(GLOB op_sources golden/*.cpp)
set_source_files_properties(${op_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Eigen chooses its instructions when it is compiled. Each build renames its namespace, so that the
# linker cannot mix the code of two. It is header-only, so no BLAS of ours can stand in for a backend's.
set(gemm_levels baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT OPGAUGE_SANITIZE)
  list(APPEND gemm_levels v3 v4)
  target_compile_definitions(opgauge_numeric PRIVATE OPGAUGE_HAS_X86_LEVELS)
endif()
foreach(level ${gemm_levels})
  add_library(opgauge_gemm_${level} OBJECT golden/tensor/gemm.cpp)
  target_include_directories(opgauge_gemm_${level} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(opgauge_gemm_${level} PRIVATE Eigen3::Eigen)
  target_compile_definitions(opgauge_gemm_${level}
    PRIVATE Eigen=Eigen_${level} OPGAUGE_ADD_PRODUCT=add_product_${level})
  target_compile_options(opgauge_gemm_${level} PRIVATE -O2)
  if(NOT level STREQUAL baseline)
    target_compile_options(opgauge_gemm_${level} PRIVATE -march=x86-64-${level})
  endif()
  opgauge_skip_sanitizers(opgauge_gemm_${level})
  list(APPEND sources $<TARGET_OBJECTS:opgauge_gemm_${level}>)
endforeach()

# The library has everything but main(), so that the tests can link it.
add_library(opgauge_core STATIC ${sources})
target_compile_definitions(opgauge_core PUBLIC OPGAUGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(opgauge_core
  PUBLIC opgauge_numeric
  PRIVATE cereal::cereal CLI11::CLI11 Iconv::Iconv OpenSSL::Crypto
          ${spdlog})
# spdlog may bring its own version of fmt, whose headers cannot be mixed with ours.
set_source_files_properties(base/log.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT OPGAUGE_SANITIZE)
  target_compile_options(opgauge_core PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
opgauge_compile_by_folder(opgauge_core)

add_executable(opgauge cli/main.cpp)
target_link_libraries(opgauge PRIVATE opgauge_core)
opgauge_make_portable(opgauge)
