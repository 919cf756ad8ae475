# SPDX-License-Identifier: GPL-3.0-or-later

CFLAGS = -O2 -Wall -Werror -fPIC -fno-semantic-interposition

# This kind of rpath wins over LD_LIBRARY_PATH.
prog: main.c libwork.so
	gcc $(CFLAGS) -o $@ main.c -L. -lwork -Wl,--disable-new-dtags,-rpath,"$$PWD"

# GUIDED tells the library whether it is built with -fprofile-use, which no macro shows.
libwork.so: work.c
	gcc -S -fverbose-asm -w work.c
	gcc $(CFLAGS) -DGUIDED=$$(grep -c 'options passed.*-fprofile-use' work.s) -c work.c
	gcc -shared -o $@ work.o

clean:
	rm -f prog libwork.so work.o work.s
