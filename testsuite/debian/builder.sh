# shellcheck shell=bash
# A user who can run ccfi-rebuild, and a chroot for it.  This is for scripts that
# run under with-packages.
# SPDX-License-Identifier: GPL-3.0-or-later

# A short, plain path that the builder may enter.
home=/var/tmp/builder
chroot=$home/chroot.tar

as_builder() {
  runuser --user ccfi-rebuilder -- "$@"
}

debian_mirror() {
  # shellcheck disable=SC2016 # apt expands this.
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | grep -m 1 ^http
}

# The commands of docs/distribution.md, with this system's mirror.
make_chroot() {
  local includes
  mkdir -p $home/debs
  cp "$1"/{libccfi2,libccfi-dev,ccfi,ccfi-gcc-{common,14},dh-ccfi,ccfi-buildenv}_*.deb $home/debs
  includes=("$home"/debs/*.deb)
  as_builder mmdebstrap --variant=buildd --hook-dir=/usr/share/mmdebstrap/hooks/file-mirror-automount \
    "${includes[@]/#/--include=}" trixie "$chroot" "$(debian_mirror)"
}

# set_up_builder WORK
set_up_builder() {
  mkdir -p "$1"/{builder,sbuild} $home /var/tmp/sbuild
  mount --bind "$1/builder" $home
  # To unpack a chroot in an overlay takes longer than most builds.
  mount --bind "$1/sbuild" /var/tmp/sbuild
  chmod 1777 /var/tmp/sbuild
  apt-get -qy --no-install-recommends --reinstall --allow-downgrades install \
    "$1"/packages/ccfi-rebuild_*.deb
  apt-get -qy --no-install-recommends install mmdebstrap autopkgtest psmisc openssh-{client,server}
  id ccfi-rebuilder || useradd --home-dir $home --shell /bin/bash --password '*' ccfi-rebuilder
  mkdir -p $home/.config/sbuild
  # shellcheck disable=SC2016 # It is Perl's.
  echo '$unshare_tmpdir_template = "/var/tmp/sbuild/XXXXXXXXXX"; 1;' >$home/.config/sbuild/config.pl
  chown -R ccfi-rebuilder $home
  cd $home || return
  if [[ $(cat digest 2>/dev/null) != "${CCFI_SOURCES_DIGEST:?}" ]]; then
    rm -rf debs
    make_chroot "$1/packages" && echo "$CCFI_SOURCES_DIGEST" >digest
  fi
}
