# libaclnn_cuda.so shares these sources with its emulation in the tests.
set(ACLNN_CUDA_HOST_SOURCES dispatch.cpp layout.cpp)
set(ACLNN_CUDA_KERNEL_SOURCES
  ops/compare.cpp ops/lerp.cpp ops/linspace.cpp ops/logspace.cpp ops/sinc.cpp)
list(TRANSFORM ACLNN_CUDA_HOST_SOURCES PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
list(TRANSFORM ACLNN_CUDA_KERNEL_SOURCES PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
