# What the build and the tests need, from conda-forge. It needs no root:
#
#   conda env create --file environment.yml && conda activate opgauge
#
# scripts/packages.txt has the same list for Debian 12.
name: opgauge
channels:
  - conda-forge
dependencies:
  # CUDA 12.8 and later accept this compiler.
  - gxx=14
  - binutils
  - cmake
  - ninja
  - cereal
  - cli11
  - eigen
  - fmt
  - libboost-headers
  - libffi
  - libhwy
  - nlohmann_json
  - openssl
  - spdlog>=1.15
  - utfcpp
  - xxhash
  - yaml
  # Only the tests need the rest.
  - benchmark
  - gdb
  - gmock
  - libxml2
  - mpc
  - numpy
  - pkg-config
  - procps-ng
  - rapidcheck
