find_package(hwy REQUIRED)

aclnn_add_library(aclnn_cpu
  ../common/synchronous_streams.cpp
  bytes.cpp
  convert.cpp
  device.cpp
  ../common/host.cpp
  pipeline.cpp
  rearrange.cpp
  run.cpp
  streaming.cpp
  target.cpp
  team.cpp
  tiling.cpp
  ops/compare.cpp
  ops/lerp.cpp
  ops/linspace.cpp
  ops/logspace.cpp
  ops/logspace_tables.cpp
  ops/sinc.cpp)
target_link_libraries(aclnn_cpu PRIVATE hwy::hwy)

# CPUs that have SSSE3 but not SSE4 are too rare to pay a fifth of the compile time for. SVE's
# vectors have no size, so they cannot be members of a struct; every such CPU has NEON too.
target_compile_definitions(aclnn_cpu PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

# Elements are moved as integers of their size. Nothing reads errno or the exception flags, and
# keeping those would stop loops from being vectorized.
target_compile_options(aclnn_cpu PRIVATE
  -fno-strict-aliasing -fno-math-errno -fno-trapping-math -fopenmp-simd)
