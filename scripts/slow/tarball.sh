#!/usr/bin/env bash
# Makes each tarball, and runs it in a root that has only glibc 2.28 and a C++ runtime, and no network.
# Needs Debian 12 on x86-64, and Linux 6.7 or later.
#
#   scripts/slow/tarball.sh [x86_64] [aarch64]    both by default
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

# openEuler 20.03 and Kylin V10 have GCC 7.3. conda-forge has so old a runtime only for x86-64, so
# on Arm it is package.sh that holds the tarball to that version's symbols.
declare -A runtime=([x86_64]='libstdcxx-ng=7.3 libgcc-ng=7.3' [aarch64]=libstdcxx)

# make_root ARCH
make_root() {
  local platform packages=$build_dir/slow/tarball/$1-packages
  platform=$(conda_platform "$1")
  # shellcheck disable=SC2086 # a list of packages
  conda_create "$packages" "$platform" "sysroot_$platform=2.28" ${runtime[$1]}
  rm -rf "$old_root"
  cp -a "$packages/$1-conda-linux-gnu/sysroot" "$old_root"
  cp -L "$packages"/lib/{libstdc++.so.6,libgcc_s.so.1} "$old_root/lib64"
  mkdir -p "$old_root"/{dev,opt,proc,sys,tmp}
}

# inside COMMAND...
inside() {
  # shellcheck disable=SC2016 # for the inner shell
  with_arm_emulation unshare --net bash -ec '
    for folder in dev proc sys; do mount --rbind "/$folder" "$1/$folder"; done
    LD_LIBRARY_PATH=/lib64 exec chroot "$@"' bash "$old_root" "$@"
}

choose_parts 'x86_64 aarch64' "$@"
install_packages emulation
for arch in "${parts[@]}"; do
  tarball=$("$root/scripts/package.sh" "$arch")
  old_root=$build_dir/slow/tarball/$arch
  make_root "$arch"
  tar -C "$old_root/opt" --strip-components=1 -xzf "$tarball"
  inside /usr/bin/getconf GNU_LIBC_VERSION
  inside /opt/bin/opgauge backends
  inside /opt/bin/opgauge run smoke --tolerance strict --out /tmp/smoke | tail -n 7
  inside /opt/bin/opgauge run conformance invalid-calls --tolerance strict --shard 1/100 --out none | tail -n 1
  inside /opt/bin/opgauge show /tmp/smoke | tail -n 1
  if [[ -e $old_root/opt/tests/bin/cuda_gpu_test ]]; then
    # With no driver, the GPU tests get as far as saying so.
    { inside /opt/tests/bin/cuda_gpu_test 2>&1 || true; } | grep '^aclInit: '
  fi
  say "$tarball runs on glibc 2.28."
done
