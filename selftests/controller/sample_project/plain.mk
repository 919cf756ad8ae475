# SPDX-License-Identifier: GPL-3.0-or-later

VPATH = $(dir $(firstword $(MAKEFILE_LIST)))src
CC = gcc
CFLAGS = -O2 -fPIC -MMD

prog: main.o libblend.so
	$(CC) -o $@ main.o -L. -lblend -Wl,-rpath,'$$ORIGIN'

libblend.so: blend.o
	$(CC) -shared -o $@ $^

clean:
	rm -f prog *.o *.so

-include *.d
