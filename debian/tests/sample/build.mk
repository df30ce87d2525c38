# Like many, it records its flags for its users.
all: sample libsample.a sample.pc sample-config

sample.o: override CFLAGS += -fPIC
libsample.so: sample.o
	$(CC) $(LDFLAGS) -shared $^ -o $@
libsample.a: sample.o
	$(AR) rc $@ $^
sample: main.o libsample.so
	$(CC) $(LDFLAGS) main.o -L. -lsample -o $@
sample.pc:
	printf '%s\n' 'Name: sample' 'Description: sample' 'Version: 1' \
	  'Libs: $(LDFLAGS) -lsample' >$@
sample-config:
	printf '%s\n' '#!/bin/sh' 'echo $(filter-out -ffile-prefix-map=%,$(CFLAGS))' >$@

check: sample
	LD_LIBRARY_PATH=. ./sample

install: all
	install -D -t '$(DESTDIR)/usr/bin' sample sample-config
	install -D -m 644 -t '$(DESTDIR)/usr/lib' libsample.so libsample.a
	install -D -m 644 -t '$(DESTDIR)/usr/lib/pkgconfig' sample.pc
