#!/usr/bin/env bash
# Does what a stranger would, each time on a new minimal Debian 12. Needs root.
#
#   scripts/slow/fresh.sh [deb] [tarball] [root] [user]    all four by default
#
# `root` and `user` clone the last commit and run the README's two commands.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

work=$build_dir/slow/fresh
machine=$work/machine
readme_commands='git clone --quiet file:///srv/opgauge.git && cd opgauge &&
  scripts/run.sh configs/smoke.yaml && scripts/test.sh'

new_machine() {
  rm -rf "$machine"
  cp -a "$work/minimal" "$machine"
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
    exec chroot "$1" env -i HOME=/root PATH=/usr/sbin:/usr/bin bash -ec "cd; $2"' bash "$machine" "$1"
}

apt_install() {
  inside "apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $* >/dev/null"
}

offer_clone() {
  git clone --quiet --bare --no-local "$root" "$machine/srv/opgauge.git"
  apt_install git
}

try_deb() {
  cp "$("$root/scripts/package.sh" --deb)" "$machine/srv/opgauge.deb"
  apt_install /srv/opgauge.deb
  inside 'opgauge run smoke'
}

try_tarball() {
  cp "$("$root/scripts/package.sh")" "$machine/srv/opgauge.tar.gz"
  inside 'tar xzf /srv/opgauge.tar.gz; opgauge-*/bin/opgauge run smoke'
}

try_root() {
  offer_clone
  inside "$readme_commands"
}

try_user() {
  offer_clone
  apt_install sudo
  inside "useradd --create-home --shell /bin/bash stranger; chown -R stranger /srv/opgauge.git
    echo 'stranger ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/stranger
    su - stranger -c '$readme_commands'"
}

choose_parts 'deb tarball root user' "$@"
((EUID == 0)) || die "this needs root, for debootstrap and chroot"
install_packages fresh
if [[ ! -d $work/minimal ]]; then
  rm -rf "$work/unfinished"
  debootstrap --variant=minbase bookworm "$work/unfinished" >&2
  mv "$work/unfinished" "$work/minimal"
fi
for part in "${parts[@]}"; do
  new_machine
  start=$SECONDS
  "try_$part"
  say "On a fresh machine, $part passed in $((SECONDS - start)) s."
done
