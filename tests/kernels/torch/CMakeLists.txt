if(NOT TARGET aclnn_torch)
  return()
endif()

opgauge_add_test(torch_test SOURCES general_test.cpp table_test.cpp torch_test.cpp
  LIBRARIES kernel_harness aclnn_torch)

add_test(NAME torch.exports
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:aclnn_torch>
          -DINCLUDE=$<TARGET_PROPERTY:aclnn_headers,INTERFACE_INCLUDE_DIRECTORIES>
          -DOPERATORS=${CMAKE_CURRENT_SOURCE_DIR}/table_operators.txt
          -P ${CMAKE_CURRENT_SOURCE_DIR}/../check_exports.cmake)
