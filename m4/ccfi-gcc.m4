# Checks on the compiler that the plugin is built for, which is CC.
# SPDX-License-Identifier: GPL-3.0-or-later

# CCFI_REQUIRE(WHAT, PROGRAM, MESSAGE): stop with MESSAGE unless PROGRAM
# compiles.
AC_DEFUN([CCFI_REQUIRE],
[AC_MSG_CHECKING([$1])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[$2]])],
  [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   AC_MSG_ERROR([$3])])])

AC_DEFUN([CCFI_CHECK_TARGET],
[CCFI_REQUIRE([whether $CC targets x86-64 Linux],
[#if !defined __x86_64__ || !defined __LP64__ || !defined __linux__
#error
#endif],
[CCFI protects only x86-64 Linux, which '$CC $CFLAGS' does not target.
Install gcc-13 and g++-13 for amd64, and configure with CC=gcc-13 CXX=g++-13.])

CCFI_REQUIRE([whether $CC is GCC 12, 13 or 14],
[#if __GNUC__ < 12 || __GNUC__ > 14 || defined __clang__
#error
#endif],
[the plugin needs GCC 12, 13 or 14, which '$CC' is not.
Install gcc-13, g++-13 and gcc-13-plugin-dev, and configure with CC=gcc-13
CXX=g++-13; or likewise with another of those versions.])
AC_SUBST([GCC_MAJOR], [`echo __GNUC__ | $CC -E -P -`])

# What %(version) means in its specs.
AC_SUBST([GCC_VERSION], [`$CC -dumpfullversion`])

CCFI_REQUIRE([for glibc 2.35 or later],
[#include <features.h>
#if !__GLIBC_PREREQ (2, 35)
#error
#endif],
[libccfi needs _dl_find_object from glibc 2.35 or later.  Install libc6-dev.])

AC_LANG_PUSH([C++])
CCFI_REQUIRE([whether $CXX is G++ $GCC_MAJOR],
[#include <string>
#if __GNUC__ != $GCC_MAJOR || defined __clang__
#error
#endif],
[ccfi-g++ needs G++ $GCC_MAJOR, which '$CXX' is not.
Install g++-$GCC_MAJOR, and configure with CXX=g++-$GCC_MAJOR.])
AC_LANG_POP([C++])])

# Sets GCC_PLUGIN_DIR, and GCC_COMMAND and GXX_COMMAND for the drivers.
AC_DEFUN([CCFI_CHECK_PLUGIN_HEADERS],
[AC_SUBST([GCC_PLUGIN_DIR], [`$CC -print-file-name=plugin`])
AC_LANG_PUSH([C++])
CCFI_REQUIRE([for gmp.h], [#include <gmp.h>],
[GCC's plugin headers need gmp.h.  Install gcc-$GCC_MAJOR-plugin-dev and libgmp-dev.])
ccfi_saved_CPPFLAGS=$CPPFLAGS
CPPFLAGS="$CPPFLAGS -I$GCC_PLUGIN_DIR/include"
CCFI_REQUIRE([for GCC's plugin headers], [#include "gcc-plugin.h"],
['$CC' has no plugin headers.  Install gcc-$GCC_MAJOR-plugin-dev.])
CPPFLAGS=$ccfi_saved_CPPFLAGS
AC_LANG_POP([C++])

# The drivers need no PATH, and take neither a launcher such as ccache nor the
# flags that CC and CXX may hold.
ccfi_compiler_in ()
{
  for ccfi_word
  do
    AS_CASE([$ccfi_word], [-*], [break], [ccfi_compiler=$ccfi_word])
  done
  command -v "$ccfi_compiler"
}
AC_SUBST([GCC_COMMAND], [`ccfi_compiler_in $CC`])
AC_SUBST([GXX_COMMAND], [`ccfi_compiler_in $CXX`])])
