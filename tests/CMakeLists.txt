find_package(benchmark REQUIRED)
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_library(MPC_LIBRARY mpc REQUIRED)
find_library(MPFR_LIBRARY mpfr REQUIRED)
include(GoogleTest)

# opgauge_add_test(NAME SOURCES file... [LIBRARIES target...])
# Property tests get a fixed seed, so that a failure repeats.
function(opgauge_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests/bin)
  # Tests take far longer to compile than to run, so each program is one unoptimised unit.
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${OPGAUGE_UNITY} UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${arg_SOURCES} PROPERTIES UNITY_GROUP UnifiedSource)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main rapidcheck)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 TIMEOUT 1800)
endfunction()

add_subdirectory(kernels)
add_subdirectory(kernels/cuda)
add_subdirectory(kernels/torch)
add_subdirectory(libraries)

# The folders that mirror src/ make one program.
file(GLOB unit_sources CONFIGURE_DEPENDS */*_test.cpp)
list(FILTER unit_sources EXCLUDE REGEX "/(e2e|kernels)/[^/]*$")
opgauge_add_test(unit_test SOURCES ${unit_sources}
  LIBRARIES opgauge_core ${MPC_LIBRARY} ${MPFR_LIBRARY})
# The linker keeps the first copy of a template, and the tests' own copies are neither optimised nor
# instrumented.
opgauge_skip_sanitizers(unit_test)
target_link_options(unit_test PRIVATE
  "LINKER:--whole-archive,$<TARGET_FILE:opgauge_core>,--no-whole-archive")
target_compile_definitions(unit_test PRIVATE BUILD_DIR="${CMAKE_BINARY_DIR}")

# scripts/measure-speed.sh builds and runs this.
add_executable(judge_benchmark EXCLUDE_FROM_ALL check/judge_benchmark.cpp)
set_target_properties(judge_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests/bin)
target_include_directories(judge_benchmark PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(judge_benchmark PRIVATE opgauge_core benchmark::benchmark)

file(GLOB e2e_sources CONFIGURE_DEPENDS e2e/*.cpp)
opgauge_add_test(e2e_test SOURCES ${e2e_sources} LIBRARIES opgauge_core)
opgauge_skip_sanitizers(e2e_test)
target_compile_definitions(e2e_test PRIVATE
  BUILD_DIR="${CMAKE_BINARY_DIR}" SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# For clang-tidy; scripts/slow/fuzz.sh builds and runs them.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*_fuzzer.cpp)
add_library(fuzz_targets OBJECT EXCLUDE_FROM_ALL ${fuzz_sources})
target_link_libraries(fuzz_targets PRIVATE opgauge_core)
