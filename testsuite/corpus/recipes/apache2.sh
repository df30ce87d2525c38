# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later

# debian/rules runs no tests; those of its autopkgtest need an installed server.
run_tests() {
  try "lists its modules" prints core.c debian/apache2-bin/usr/sbin/apache2 -l
}
