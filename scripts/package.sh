#!/usr/bin/env bash
# Makes a tarball that runs from any folder of a host with no network, and prints its path.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_packages package
command -v patchelf >/dev/null || { name_packages package && die "patchelf is missing"; }
"$root/scripts/build.sh" cpu
libraries=("$build_dir/lib/libaclnn_cpu.so")
if find_nvcc >/dev/null; then
  "$root/scripts/build.sh" cuda
  libraries+=("$build_dir/lib/libaclnn_cuda.so")
fi

name=$("$build_dir/bin/opgauge" --version | tr ' ' -)-$(uname -m)
staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
tree=$staging/$name
mkdir -p "$tree"/{bin,lib/bundled,licenses,source}
cp "$build_dir/bin/opgauge" "$tree/bin"
cp "${libraries[@]}" "$tree/lib"
cp -r "$root"/{README.md,configs,docs,kernels/include} "$tree"
cp -r "$root"/{cmake,kernels} "$tree/source"

# glibc and the C++ runtime stay the host's. A process holds one of each, and the host's drivers
# and its PyTorch may need a newer one than ours.
host_libraries='/(ld-linux[^/]*|lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s))\.so[^/]*$'
ldd "$build_dir/bin/opgauge" "${libraries[@]}" | sed -n 's/.* => \(\/.*\) (0x.*/\1/p' | sort -u |
  grep -Ev "$host_libraries" | while read -r library; do
  cp -L "$library" "$tree/lib/bundled"
  if package=$(dpkg-query -S "$(realpath "$library")" 2>/dev/null); then
    cp -L "/usr/share/doc/${package%%:*}/copyright" "$tree/licenses/${package%%:*}" ||
      say "warning: no licence text for $library"
  fi
done

# shellcheck disable=SC2016 # $ORIGIN is for the dynamic loader
{
  patchelf --set-rpath '$ORIGIN/../lib/bundled' "$tree/bin/opgauge"
  patchelf --set-rpath '$ORIGIN/bundled' "$tree"/lib/*.so
  patchelf --set-rpath '$ORIGIN' "$tree"/lib/bundled/*
}

tar -C "$staging" --owner=0 --group=0 -czf "$build_dir/$name.tar.gz" "$name"
echo "$build_dir/$name.tar.gz"
