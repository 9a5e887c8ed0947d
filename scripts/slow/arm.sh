#!/usr/bin/env bash
# Cross-builds for aarch64, and runs the smoke sweep and the tests under qemu-user. Needs Debian 12
# on x86-64, and Linux 6.7 or later.
#
#   scripts/slow/arm.sh [CTEST ARGS]
set -euf -o pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

work=$build_dir/slow/arm
sysroot=$work/sysroot

make_sysroot() {
  local libraries link
  libraries=$(packages_for build test | grep -e '-dev$' | paste -sd,)
  rm -rf "$sysroot"
  mmdebstrap --quiet --variant=extract --architectures=arm64 \
    --include="$libraries,libstdc++-12-dev" bookworm "$sysroot"
  # An absolute link would lead to the host's files.
  find "$sysroot" -type l -lname '/*' | while read -r link; do
    ln -sfnr "$sysroot$(readlink "$link")" "$link"
  done
  touch "$sysroot/.whole"
}

emulated() { QEMU_LD_PREFIX=$sysroot with_arm_emulation "$@"; }

# describe_inputs NAME TOOL...: the ids of the shipped cases, and the hash of every kind of input.
describe_inputs() {
  local id
  "${@:2}" list conformance invalid-calls perf 2>/dev/null
  for id in $("${@:2}" list "$root/tests/fixtures/every-input.yaml" 2>/dev/null); do
    "${@:2}" run --case "$id" --mode check --dump --force --out "$work/$1" >/dev/null
    (cd "$work/$1" && find dumps -name self.npy -o -name other.npy | sort | xargs sha256sum)
  done
}

compare_inputs() {
  describe_inputs x86 "$build_dir/bin/opgauge" >"$work/x86.txt"
  describe_inputs arm emulated "$work/build/bin/opgauge" >"$work/arm.txt"
  diff "$work/x86.txt" "$work/arm.txt" || die "these cases or inputs differ between x86 and Arm"
  say "$(grep -c npy "$work/arm.txt") input tensors have the same bits as on x86."
}

install_packages build test arm emulation
"$root/scripts/build.sh" cpu
mkdir -p "$work"
[[ -e $sysroot/.whole ]] || make_sysroot
build_with_tests "$work/build" --toolchain "$root/cmake/aarch64.cmake" -DCMAKE_SYSROOT="$sysroot"

emulated "$work/build/bin/opgauge" run smoke --tolerance strict --mode check --out none \
  --set 'require.soc=*NEON*'
compare_inputs
# Left out: what takes hours when emulated, and what needs the host's compiler or browser.
too_slow='^(Slow/|Fault/|Honest\.|SmallTensors/|cuda_emulated|Manual\.Its(Commands|Tutorial)|Output\.MayHold|Running\.RandomShapes)|/SCALAR$'
emulated ctest --test-dir "$work/build" --output-on-failure --no-tests=error --parallel "$(nproc)" \
  --exclude-regex "$too_slow|^(Installed\.AProgramLinks|Page\.)" "$@"
