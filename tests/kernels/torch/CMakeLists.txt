if(NOT TARGET aclnn_torch)
  return()
endif()

opgauge_add_test(torch_test
  SOURCES ../harness.cpp ../numbers.cpp torch_test.cpp
  LIBRARIES aclnn_torch ${MPFR_LIBRARY})
target_include_directories(torch_test PRIVATE ..)
# These tests move a few numbers each; optimizing them would only slow the build.
target_compile_options(torch_test PRIVATE -O0)

add_test(NAME torch.exports
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:aclnn_torch>
          -DINCLUDE=$<TARGET_PROPERTY:aclnn_headers,INTERFACE_INCLUDE_DIRECTORIES>
          -P ${CMAKE_CURRENT_SOURCE_DIR}/../check_exports.cmake)
