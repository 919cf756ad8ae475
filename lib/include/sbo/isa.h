/* SPDX-License-Identifier: MIT */
/* Both libsbo and sboctl compile lib/isa.c. Programs do not include this header. */
#ifndef SBO_ISA_H
#define SBO_ISA_H

/* The highest instruction set level that this CPU and kernel support. */
unsigned int sbo_detect_isa(void);

#endif /* SBO_ISA_H */
