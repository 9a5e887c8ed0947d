# Calls through the C interface, to whichever library a program links.
add_library(kernel_harness STATIC harness.cpp numbers.cpp)
target_include_directories(kernel_harness PUBLIC .)
target_link_libraries(kernel_harness PUBLIC aclnn_headers GTest::gmock rapidcheck ${MPFR_LIBRARY})
# The time goes into the libraries and MPFR; optimizing more would only slow the build.
target_compile_options(kernel_harness PRIVATE -Og)
opgauge_compile_by_folder(kernel_harness)

add_library(operator_suites OBJECT
  compare_test.cpp layout_test.cpp lerp_test.cpp linspace_test.cpp logspace_test.cpp sinc_test.cpp)
target_link_libraries(operator_suites PUBLIC kernel_harness ${MPC_LIBRARY})
target_compile_options(operator_suites PRIVATE -Og)
opgauge_compile_by_folder(operator_suites)

opgauge_add_test(kernels_test
  SOURCES arguments_test.cpp array_test.cpp cpu_targets.cpp executor_test.cpp runtime_test.cpp
          streaming_test.cpp team_test.cpp
  LIBRARIES operator_suites aclnn_cpu)

add_test(NAME kernels.exports
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:aclnn_cpu>
          -DINCLUDE=$<TARGET_PROPERTY:aclnn_headers,INTERFACE_INCLUDE_DIRECTORIES>
          -P ${CMAKE_CURRENT_SOURCE_DIR}/check_exports.cmake)

add_executable(example_sinc ../../examples/sinc.cpp)
target_link_libraries(example_sinc PRIVATE aclnn_cpu)
add_test(NAME kernels.example COMMAND example_sinc)
set_tests_properties(kernels.example PROPERTIES PASS_REGULAR_EXPRESSION
  "^sinc.0. = 1.00000\nsinc.0.5. = 0.63662\nsinc.1. = 0.00000\nsinc.1.5. = -0.21221\n$")

find_package(benchmark REQUIRED)
add_executable(call_benchmark call_benchmark.cpp)
set_target_properties(call_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests/bin)
target_link_libraries(call_benchmark PRIVATE aclnn_headers benchmark::benchmark)
add_test(NAME kernels.call_benchmark_runs
  COMMAND call_benchmark $<TARGET_FILE:aclnn_cpu> --benchmark_min_time=0.001)
