#!/usr/bin/env bash
# Builds and tests with conda-forge's compiler and libraries, which are much newer than Debian's.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

command -v micromamba >/dev/null || die "this needs micromamba on PATH"
install_packages build test
work=$build_dir/slow/conda
prefix=$work/env

if [[ ! -e $prefix/include/csv.h ]]; then
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    cxx-compiler cmake ninja benchmark cereal cli11 eigen fmt gtest libboost-headers libffi libhwy mpc \
    mpfr nlohmann_json openssl rapidcheck spdlog utfcpp xxhash yaml
  # conda-forge lacks libcsv, and its compiler must not see the rest of /usr.
  cp -a "/usr/lib/$(gcc -print-multiarch)"/libcsv.so* "$prefix/lib"
  cp /usr/include/csv.h "$prefix/include"
fi

PATH=$prefix/bin:$PATH
build_with_tests "$work/build" -DCMAKE_CXX_COMPILER="$prefix/bin/c++" -DCMAKE_PREFIX_PATH="$prefix"
run_tests "$work/build"
