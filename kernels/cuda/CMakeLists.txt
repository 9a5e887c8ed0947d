option(ACLNN_BUILD_CUDA "Build libaclnn_cuda.so if nvcc is found" ON)
if(NOT ACLNN_BUILD_CUDA)
  return()
endif()

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  return()
endif()

if(NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES OFF CACHE STRING "GPUs to build for; OFF is sm_80, sm_90 and PTX")
endif()
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
  message(STATUS "Leaving out libaclnn_cuda.so: C++20 needs nvcc 12 or later")
  return()
endif()

if(CMAKE_VERSION VERSION_LESS 3.25.2)  # Older versions do not know nvcc's flag.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()

# Without contraction, the device rounds exactly where the host does.
set(nvcc_options --expt-relaxed-constexpr --fmad=false -Xptxas=--warn-on-spills
  -Xcompiler=-Wall,-Wextra,-ffp-contract=off)
if(NOT CMAKE_CUDA_ARCHITECTURES)
  # One PTX serves both cards, which spares a second pass through the slow front end.
  list(APPEND nvcc_options "--generate-code=arch=compute_80,code=[sm_80,sm_90,compute_80]")
endif()
if(OPGAUGE_WERROR)
  list(APPEND nvcc_options --Werror=all-warnings -Xcompiler=-Werror)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/sources.cmake)
set_source_files_properties(${ACLNN_CUDA_KERNEL_SOURCES} PROPERTIES LANGUAGE CUDA)
add_library(aclnn_cuda_kernels OBJECT ${ACLNN_CUDA_KERNEL_SOURCES})
target_link_libraries(aclnn_cuda_kernels PRIVATE aclnn_api)
target_compile_options(aclnn_cuda_kernels PRIVATE ${nvcc_options})
set_target_properties(aclnn_cuda_kernels PROPERTIES
  CUDA_STANDARD 20
  CUDA_STANDARD_REQUIRED ON
  CUDA_VISIBILITY_PRESET hidden
  POSITION_INDEPENDENT_CODE ON
  # clang-tidy cannot read nvcc's options. It sees these sources through the tests' emulation.
  EXPORT_COMPILE_COMMANDS OFF)

aclnn_add_library(aclnn_cuda
  runtime.cpp ${ACLNN_CUDA_HOST_SOURCES} $<TARGET_OBJECTS:aclnn_cuda_kernels>)
target_include_directories(aclnn_cuda SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
# With the runtime linked in, the library loads on a host that has no driver, and can say so.
set_target_properties(aclnn_cuda PROPERTIES CUDA_RUNTIME_LIBRARY Static)
