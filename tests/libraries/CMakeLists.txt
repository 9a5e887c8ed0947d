# Backends that exist to be caught, or to stand in for hardware.
function(add_test_library name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests/lib)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE aclnn_headers ${CMAKE_DL_LIBS})
  target_compile_options(${name} PRIVATE -O2)
  target_link_options(${name} PRIVATE LINKER:-Bsymbolic)
  add_dependencies(test_libraries ${name})
endfunction()
add_custom_target(test_libraries)

add_test_library(planted
  planted/call.cpp planted/honest_variants.cpp planted/intercept.cpp planted/memory_faults.cpp
  planted/process_faults.cpp planted/textbook.cpp planted/value_faults.cpp
  ${PROJECT_SOURCE_DIR}/kernels/api/dtype.cpp)
target_include_directories(planted PRIVATE ${PROJECT_SOURCE_DIR}/kernels)
target_link_libraries(planted PRIVATE aclnn_cpu)
opgauge_compile_by_folder(planted)
opgauge_skip_sanitizers(planted)

add_test_library(slowed slowed.cpp)
target_link_libraries(slowed PRIVATE aclnn_cpu)
target_link_options(slowed PRIVATE LINKER:--no-as-needed)

add_test_library(fake_runtime fake_cann/runtime.cpp)
target_compile_definitions(fake_runtime PRIVATE PLANTED_LIBRARY="$<TARGET_FILE:planted>")
add_test_library(fake_nnopbase fake_cann/nnopbase.cpp)
add_test_library(fake_opapi fake_cann/opapi.cpp)
target_compile_definitions(fake_opapi PRIVATE ENTRY_POINTS=ALL_ENTRY_POINTS)
add_test_library(fake_custom fake_cann/opapi.cpp)
target_compile_definitions(fake_custom PRIVATE ENTRY_POINTS=SINC_ENTRY_POINTS)
