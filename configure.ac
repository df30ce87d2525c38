# SPDX-License-Identifier: GPL-3.0-or-later
AC_PREREQ([2.71])
AC_INIT([CCFI for GCC], [0.2.0], [], [ccfi])
AC_CONFIG_SRCDIR([libccfi/include/abi.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC([gcc-13 gcc])
# CC=gcc-14 alone means g++-14.
ccfi_cxx=`echo "$CC" | sed -n 's/^\(@<:@^ @:>@*\)gcc\(@<:@-0-9@:>@*\)$/\1g++\2/p'`
AC_PROG_CXX([$ccfi_cxx g++])
AM_PROG_AS
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S

CCFI_CHECK_TARGET
CCFI_CHECK_PLUGIN_HEADERS

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
WARNINGS="-Wall -Wextra"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_CONFIG_FILES([Makefile testsuite/Makefile])
AC_OUTPUT
