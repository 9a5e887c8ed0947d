add_library(aclnn_headers INTERFACE)
target_include_directories(aclnn_headers INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/include)
