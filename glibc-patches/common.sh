# shellcheck shell=bash disable=SC2034
# What build-sysroot and test-glibc share.
# SPDX-License-Identifier: GPL-3.0-or-later

patches=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
glibc_tarball=${CCFI_GLIBC_TARBALL:-/usr/src/glibc/glibc-2.41.tar.xz}

# These builds are not part of the make that started us, nor meant for its
# variables.
unset MAKEFLAGS MFLAGS MAKELEVEL DESTDIR CFLAGS CXXFLAGS CPPFLAGS LDFLAGS \
  LD_LIBRARY_PATH CONFIG_SITE
export MAKEFLAGS=-j${CCFI_JOBS:-$(nproc)}

die() {
  printf 'ccfi: %s\n' "$*" >&2
  exit 1
}

# The makefiles of glibc and GCC put paths into commands as they are.
require_plain_paths() {
  local path
  for path; do
    [[ $path =~ ^[A-Za-z0-9/._+-]+$ ]] ||
      die "glibc cannot be built with the path '$path'; choose one of letters," \
        "digits and / . _ + - alone"
  done
}

# logged LOG TITLE COMMAND...: runs COMMAND with its output in LOG, and gives a
# sign of life each minute.  It runs in the background because a condition
# would switch off set -e inside it.
logged() {
  local log=$1 title=$2 start=$SECONDS shown=0 job
  echo "== $title" >&2
  "${@:3}" >"$log" 2>&1 &
  job=$!
  # A job in the background does not see the terminal's interrupt.
  trap 'pkill -TERM -P "$job" || kill "$job"; exit 130' INT TERM
  while kill -0 "$job" 2>/dev/null; do
    sleep 1
    if (((SECONDS - start) / 60 > shown)); then
      shown=$((shown + 1))
      echo "   $shown min, $(wc -l <"$log") lines in $log" >&2
    fi
  done
  trap - INT TERM
  wait "$job" && return
  tail -n 25 "$log" | cut -c -300 >&2
  die "$title failed; the whole log is $log"
}

require_glibc_source() {
  [[ -f $glibc_tarball ]] ||
    die "$glibc_tarball is missing: install Debian 13's glibc-source"
}

# unpack_glibc DIRECTORY
unpack_glibc() {
  require_glibc_source
  mkdir -p "$1"
  tar -C "$1" --strip-components=1 -xf "$glibc_tarball"
}

# configure_glibc SOURCE CC CXX: in the current directory.  With /usr as the
# prefix, programs share the host's locales, time zones and /etc.  libmvec is
# all assembly that uses every vector register.
configure_glibc() {
  "$1/configure" --prefix=/usr --libdir=/usr/lib64 --disable-cet --disable-mathvec \
    --disable-nscd --disable-timezone-tools --disable-werror CC="$2" CXX="$3" CFLAGS='-O2 -g1' \
    libc_cv_slibdir=/usr/lib64 libc_cv_rtlddir=/usr/lib64 \
    libc_cv_complocaledir=/usr/lib/locale
}
