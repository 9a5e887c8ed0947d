option(ACLNN_BUILD_CUDA "Build libaclnn_cuda.so if nvcc is found" ON)
if(NOT ACLNN_BUILD_CUDA)
  return()
endif()

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 80-real 90)
endif()
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
  message(STATUS "Leaving out libaclnn_cuda.so: C++20 needs nvcc 12 or later")
  return()
endif()

if(CMAKE_VERSION VERSION_LESS 3.25.2)  # which first knows nvcc's flag
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/sources.cmake)
set_source_files_properties(${ACLNN_CUDA_KERNEL_SOURCES} PROPERTIES LANGUAGE CUDA)
aclnn_add_library(aclnn_cuda runtime.cpp ${ACLNN_CUDA_HOST_SOURCES} ${ACLNN_CUDA_KERNEL_SOURCES})
target_include_directories(aclnn_cuda SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})

# With the runtime linked in, the library loads on a host that has no driver, and can say so.
set_target_properties(aclnn_cuda PROPERTIES
  CUDA_RUNTIME_LIBRARY Static
  CUDA_STANDARD 20
  CUDA_STANDARD_REQUIRED ON
  CUDA_VISIBILITY_PRESET hidden)

# Without contraction, the device rounds exactly where the host does. Local memory would mean that
# a pack has fallen out of its registers.
set(nvcc_options --expt-relaxed-constexpr --fmad=false -Xptxas=--warn-on-spills
  -Xcompiler=-Wall,-Wextra,-ffp-contract=off)
if(OPGAUGE_WERROR)
  list(APPEND nvcc_options --Werror=all-warnings -Xcompiler=-Werror)
endif()
target_compile_options(aclnn_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_options}>")
