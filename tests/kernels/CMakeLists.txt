find_package(OpenMP REQUIRED COMPONENTS CXX)

opgauge_add_test(kernels_test
  SOURCES
    harness.cpp
    numbers.cpp
    arguments_test.cpp
    compare_test.cpp
    executor_test.cpp
    layout_test.cpp
    lerp_test.cpp
    linspace_test.cpp
    logspace_test.cpp
    runtime_test.cpp
    sinc_test.cpp
  LIBRARIES aclnn_cpu OpenMP::OpenMP_CXX ${MPC_LIBRARY} ${MPFR_LIBRARY} ${CMAKE_DL_LIBS})
# The time goes into the library and MPFR; optimizing more would only slow the build.
target_compile_options(kernels_test PRIVATE -Og)
opgauge_compile_by_folder(kernels_test)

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
target_link_libraries(call_benchmark PRIVATE aclnn_headers benchmark::benchmark ${CMAKE_DL_LIBS})
add_test(NAME kernels.call_benchmark_runs
  COMMAND call_benchmark $<TARGET_FILE:aclnn_cpu> --benchmark_min_time=0.001)
