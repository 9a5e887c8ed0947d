option(ACLNN_BUILD_TORCH "Build libaclnn_torch.so when libtorch is found" ON)
if(NOT ACLNN_BUILD_TORCH)
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/find_libtorch.cmake)
if(NOT TARGET aclnn_libtorch)
  return()
endif()

add_library(aclnn_torch_table OBJECT
  table/activations.cpp
  table/aliasing.cpp
  table/arithmetic.cpp
  table/call.cpp
  table/channel_norms.cpp
  table/fills.cpp
  table/job.cpp
  table/layer_norms.cpp
  table/lists.cpp
  table/logic.cpp
  table/precision.cpp
  table/products.cpp
  table/reductions.cpp
  table/scans.cpp
  table/shapes.cpp
  table/softmax.cpp
  table/unary.cpp)
target_include_directories(aclnn_torch_table PRIVATE ..)
target_link_libraries(aclnn_torch_table PRIVATE aclnn_headers aclnn_libtorch)
# The rows only pass their arguments on to ATen; optimizing more would double their compile time.
target_compile_options(aclnn_torch_table PRIVATE -O1)
opgauge_compile_by_folder(aclnn_torch_table)

aclnn_add_library(aclnn_torch
  cuda_driver.cpp
  device.cpp
  memory.cpp
  ops.cpp
  stream.cpp
  ../common/host.cpp)

# Phase 1 hands us strings, so under the old ABI it is compiled again with ours.
if(libtorch_old_abi)
  get_target_property(api_sources aclnn_api SOURCES)
  list(TRANSFORM api_sources PREPEND ../)
  target_sources(aclnn_torch PRIVATE ${api_sources})
  target_include_directories(aclnn_torch PRIVATE ..)
  set_property(TARGET aclnn_torch PROPERTY LINK_LIBRARIES aclnn_headers Threads::Threads ${CMAKE_DL_LIBS})
endif()

target_link_libraries(aclnn_torch PRIVATE aclnn_torch_table aclnn_libtorch)
opgauge_compile_by_folder(aclnn_torch)
