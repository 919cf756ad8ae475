/* SPDX-License-Identifier: MIT */
/*
 * How the SBO_* variables and sboctl's options spell a setting. Both libsbo and
 * sboctl compile lib/parse.c. Programs do not include this header.
 *
 * Each function returns NULL, or leaves its result alone and returns a phrase
 * that says what was expected.
 */
#ifndef SBO_PARSE_H
#define SBO_PARSE_H

#include <linux/sbo.h>

#define SBO_ENV_POLICY "SBO_POLICY"
#define SBO_ENV_T1 "SBO_T1"
#define SBO_ENV_T2 "SBO_T2"
#define SBO_ENV_MAX_ISA "SBO_MAX_ISA"
#define SBO_ENV_REPORT "SBO_REPORT"

/* "500us", "1.5ms" or "10s", from SBO_MIN_PHASE_NS to SBO_MAX_PHASE_NS. */
const char *sbo_parse_duration(const char *text, __u64 *ns);
/* "adaptive" or "pin:v3". Sets the policy and the version, and nothing else. */
const char *sbo_parse_policy(const char *text, struct sbo_settings *settings);
/* The name of an instruction set level of the machine that this was compiled for. */
const char *sbo_parse_isa(const char *text, unsigned int *level);

const char *sbo_policy_name(enum sbo_policy_id policy);
const char *sbo_isa_name(unsigned int level);

#endif /* SBO_PARSE_H */
