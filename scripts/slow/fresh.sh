#!/usr/bin/env bash
# Does what a stranger would, each time on a new minimal Debian. Needs root.
#
#   scripts/slow/fresh.sh [deb] [root] [user] [conda]    all four by default
#
# The last three clone the last commit, and follow the README and the tutorial. `conda` does so on
# Debian 11, with no compiler and no way to become root.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

work=$build_dir/slow/fresh
machine=$work/machine
# The tutorial's commands fail on purpose until the last one.
# shellcheck disable=SC2016 # for the inner shell
readme_commands='scripts/run.sh smoke && export PATH=$PWD/build/bin:$PATH &&
  sed -n "/^\x60*bash$/,/^\x60\{3\}$/{/^\x60/!p}" docs/tutorial.md >~/tutorial.sh && (cd && bash tutorial.sh) &&
  scripts/test.sh'

# new_machine RELEASE
new_machine() {
  if [[ ! -d $work/$1 ]]; then
    rm -rf "$work/unfinished"
    debootstrap --variant=minbase "$1" "$work/unfinished" >&2
    mv "$work/unfinished" "$work/$1"
  fi
  rm -rf "$machine"
  cp -a "$work/$1" "$machine"
  cp /etc/{hosts,resolv.conf} "$machine/etc"
  [[ -z ${http_proxy:-} ]] ||
    echo "Acquire::http::Proxy \"$http_proxy\";" >"$machine/etc/apt/apt.conf.d/proxy"
}

# inside COMMAND: the mounts and any processes end with it.
inside() {
  # shellcheck disable=SC2016 # for the inner shell
  unshare --mount --pid --kill-child bash -ec '
    mount --bind "$1" "$1"
    mount -t proc proc "$1/proc"
    mount -t sysfs -o ro sysfs "$1/sys"
    mount -t tmpfs tmpfs "$1/dev/shm"
    mount -t devpts -o newinstance,ptmxmode=666 devpts "$1/dev/pts"
    exec chroot "$1" env -i HOME=/root PATH=/usr/sbin:/usr/bin bash -ec "cd; $2"' bash "$machine" "$1"
}

apt_install() {
  inside "apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $* >/dev/null"
}

# offer_clone COMMANDS: /srv/follow.sh clones the last commit, and runs the commands in it.
offer_clone() {
  git clone --quiet --bare --no-local "$root" "$machine/srv/opgauge.git"
  apt_install git
  echo "git clone --quiet file:///srv/opgauge.git && cd opgauge && $1" >"$machine/srv/follow.sh"
}

as_a_stranger() {
  inside 'useradd --create-home --shell /bin/bash stranger; chown -R stranger /srv/opgauge.git
    su - stranger -c "bash /srv/follow.sh"'
}

try_deb() {
  new_machine bookworm
  cp "$("$root/scripts/package.sh" --deb)" "$machine/srv/opgauge.deb"
  apt_install /srv/opgauge.deb
  inside 'opgauge run smoke'
}

try_root() {
  new_machine bookworm
  offer_clone "$readme_commands"
  inside 'bash /srv/follow.sh'
}

try_user() {
  new_machine bookworm
  offer_clone "$readme_commands"
  apt_install sudo
  echo 'stranger ALL=(ALL) NOPASSWD: ALL' >"$machine/etc/sudoers.d/stranger"
  as_a_stranger
}

try_conda() {
  new_machine bullseye
  install "$(command -v micromamba)" "$machine/usr/local/bin" || die "this needs micromamba on PATH"
  install -D -m 644 {,"$machine"}/etc/ssl/certs/ca-certificates.crt
  offer_clone "export MAMBA_SSL_VERIFY=/etc/ssl/certs/ca-certificates.crt &&
    micromamba env create --yes --quiet --file environment.yml &&
    eval \"\$(micromamba shell hook --shell bash)\" && micromamba activate opgauge && $readme_commands"
  as_a_stranger
}

choose_parts 'deb root user conda' "$@"
((EUID == 0)) || die "this needs root, for debootstrap and chroot"
install_packages fresh
for part in "${parts[@]}"; do
  start=$SECONDS
  "try_$part"
  say "On a fresh machine, $part passed in $((SECONDS - start)) s."
done
