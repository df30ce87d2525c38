# libtool links a library of C++ with -nostdlib.
samplelibdir = /usr/lib
samplelib_LTLIBRARIES = libsample.la
libsample_la_SOURCES = sample.c empty.cc
empty.cc:
	touch $@

bin_PROGRAMS = sample
sample_SOURCES = main.c
sample_LDADD = libsample.la
