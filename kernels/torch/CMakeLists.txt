option(ACLNN_BUILD_TORCH "Build libaclnn_torch.so when libtorch is found" ON)
if(NOT ACLNN_BUILD_TORCH)
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/find_libtorch.cmake)
if(NOT TARGET aclnn_libtorch)
  return()
endif()

aclnn_add_library(aclnn_torch
  cuda_driver.cpp
  device.cpp
  memory.cpp
  ops.cpp
  stream.cpp
  table/activations.cpp
  table/arithmetic.cpp
  table/fills.cpp
  table/job.cpp
  table/logic.cpp
  table/shapes.cpp
  table/unary.cpp
  ../common/host.cpp)

# Phase 1 hands us strings, so under the old ABI it is compiled again with ours.
if(libtorch_old_abi)
  get_target_property(api_sources aclnn_api SOURCES)
  list(TRANSFORM api_sources PREPEND ../)
  target_sources(aclnn_torch PRIVATE ${api_sources})
  target_include_directories(aclnn_torch PRIVATE ..)
  set_property(TARGET aclnn_torch PROPERTY LINK_LIBRARIES aclnn_headers)
endif()

target_link_libraries(aclnn_torch PRIVATE aclnn_libtorch ${CMAKE_DL_LIBS})
opgauge_compile_by_folder(aclnn_torch)
