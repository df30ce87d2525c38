# shellcheck shell=sh
# Whether a Debian build that has opted in is to be hardened.  Every route asks
# here.  It reads only the environment, since it runs for each compilation.
# SPDX-License-Identifier: GPL-3.0-or-later

# Sets features to those of the last hardening= in the builder's options, then
# those of the last in the maintainer's, as dpkg reads them.
read_features() {
  features=
  for options in "${DEB_BUILD_OPTIONS-}" "${DEB_BUILD_MAINT_OPTIONS-}"; do
    last=
    for word in $options; do
      case $word in hardening=*) last=${word#*=} ;; esac
    done
    features="$features,$last"
  done
}

# Succeeds unless the last word on the feature $1 is -$1.  Any of $2... undo it.
not_refused() {
  case $features, in *,-"$1",*) ;; *) return 0 ;; esac
  later=$features,
  later=,${later##*,-"$1",}
  shift
  for undoing; do
    case $later in *,"$undoing",*) return 0 ;; esac
  done
  return 1
}

# Sets exemption to the reason for leaving this build alone, or to nothing.
# Exits if the options ask for what CCFI cannot give.
# shellcheck disable=SC2034 # The callers read it.
decide() {
  set -f
  read_features
  exemption=
  for profile in ${DEB_BUILD_PROFILES-}; do
    case $profile in
    noccfi | cross | stage[0-9] | *.stage[0-9] | *bootstrap*)
      exemption="the build profile is $profile"
      ;;
    esac
  done
  not_refused ccfi +ccfi || exemption="the options have hardening=-ccfi"
  [ "${DEB_BUILD_ARCH:-amd64}" = amd64 ] || exemption="this is a cross build"
  [ "${DEB_HOST_ARCH:-amd64}" = amd64 ] || exemption="$DEB_HOST_ARCH is not amd64"
  [ -z "$exemption" ] || return 0

  for feature in bindnow relro; do
    not_refused $feature +$feature +all && continue
    echo "ccfi: error: hardening=-$feature conflicts with CCFI, which needs a" \
      "read-only GOT; drop it, or opt out with hardening=-ccfi" >&2
    exit 1
  done
}
