# The dh addon: Build-Depends: dh-sequence-ccfi, or dh $@ --with ccfi.
# SPDX-License-Identifier: GPL-3.0-or-later
use strict;
use warnings;
use Cwd qw(abs_path);
use Debian::Debhelper::Dh_Lib qw(error);

my $flag = qx(ccfi-buildflags);
error('cannot harden this package with CCFI') if $?;
chomp $flag;

if ($flag) {
	# Clang would warn of the first.
	my $both = "$flag -Wno-unused-command-line-argument";
	# dh leaves alone the flags that debian/rules has exported already.
	for my $flags (qw(CFLAGS CXXFLAGS LDFLAGS)) {
		for my $name ("DEB_${flags}_APPEND", grep { exists $ENV{$_} } $flags) {
			my $old = $ENV{$name} // '';
			$ENV{$name} = length $old ? "$old $both" : $both
			    if index($old, $flag) < 0;
		}
	}
	my $list = 'debian/ccfi.ignore';
	$ENV{CCFI_IGNORELIST} = -e $list ? abs_path($list) : '';

	# The files are in place, and their functions still have names.
	insert_after('dh_link', 'dh_ccfi');
}

1;
