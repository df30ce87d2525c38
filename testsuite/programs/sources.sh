# shellcheck shell=bash disable=SC2154
# Debian's sources, for the scripts in the directory $here.
# SPDX-License-Identifier: GPL-3.0-or-later

source_apt() {
  PYTHONPATH=$here/../../tools "$here/../debian/source-apt" apt "$@"
}

# fetch PACKAGE DIRECTORY: unpacks fresh sources, downloading them only once.
fetch() {
  if [[ ! -e $1.fetched ]]; then
    rm -f "$1"_*
    [[ -e apt/updated ]] || source_apt update
    touch apt/updated
    source_apt source --download-only "$1"
    touch "$1.fetched"
  fi
  rm -rf "$2"
  dpkg-source --no-check --extract "$1"_*.dsc "$2"
}
