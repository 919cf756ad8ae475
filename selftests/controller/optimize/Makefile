# SPDX-License-Identifier: GPL-3.0-or-later
CC = gcc
CFLAGS = -O1

prog: main.o kernels.o
	$(CC) $(LDFLAGS) -pthread -o $@ $^

shared: main.o kernels.c
	$(CC) $(CFLAGS) -shared -fPIC -o libkernels.so kernels.c
	$(CC) -pthread -o prog main.o -L. -lkernels -Wl,-rpath,'$$ORIGIN'

clean:
	rm -f prog *.o *.so
