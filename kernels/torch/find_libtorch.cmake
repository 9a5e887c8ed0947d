# This finds libtorch 2.4 or later under TORCH_ROOT, or else in python3's PyTorch. It defines the
# target aclnn_libtorch and sets libtorch_old_abi. PyTorch's own TorchConfig.cmake is not used: for
# a CUDA build it demands nvcc.
set(TORCH_ROOT "" CACHE PATH "The folder with libtorch's include/ and lib/; empty asks python3")

set(root "${TORCH_ROOT}")
if(NOT root)
  execute_process(
    COMMAND python3 -c
      "import importlib.util as u; print(u.find_spec('torch').submodule_search_locations[0])"
    OUTPUT_VARIABLE root OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()

set(version "")
foreach(header torch/headeronly/version.h torch/csrc/api/include/torch/version.h)
  if(root AND NOT version AND EXISTS "${root}/include/${header}")
    file(STRINGS "${root}/include/${header}" lines REGEX "^#define TORCH_VERSION_(MAJOR|MINOR) ")
    string(REGEX MATCHALL "[0-9]+" numbers "${lines}")
    list(JOIN numbers . version)
  endif()
endforeach()

if(version VERSION_LESS 2.4 OR version VERSION_GREATER_EQUAL 3
   OR NOT EXISTS "${root}/lib/libtorch_cpu.so")
  if(TORCH_ROOT)
    message(WARNING "TORCH_ROOT is ${root}, which lacks include/ and lib/ of libtorch 2.4 or later")
  endif()
  return()
endif()

add_library(aclnn_libtorch INTERFACE)
target_include_directories(aclnn_libtorch SYSTEM INTERFACE
  "${root}/include" "${root}/include/torch/csrc/api/include")
target_link_libraries(aclnn_libtorch INTERFACE "${root}/lib/libtorch_cpu.so" "${root}/lib/libc10.so")

set(devices CPU)
if(EXISTS "${root}/lib/libtorch_cuda.so")
  set(devices "CPU and CUDA")
  # We use none of its symbols: it registers its kernels as it loads.
  target_link_libraries(aclnn_libtorch INTERFACE
    -Wl,--push-state,--no-as-needed "${root}/lib/libtorch_cuda.so" -Wl,--pop-state)
endif()

# Wheels up to 2.6 were built with the std::string of before C++11.
file(STRINGS "${root}/lib/libc10.so" new_abi_symbol REGEX "^_ZN3c10.*__cxx11" LIMIT_COUNT 1)
if(new_abi_symbol)
  set(libtorch_old_abi OFF)
else()
  set(libtorch_old_abi ON)
  target_compile_definitions(aclnn_libtorch INTERFACE _GLIBCXX_USE_CXX11_ABI=0)
endif()

message(STATUS "Found libtorch ${version} for ${devices}: ${root}")
