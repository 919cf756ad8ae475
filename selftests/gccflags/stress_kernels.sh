#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# Many random kernels give plain GCC's results under every rewrite.

. "$(dirname "$0")/../harness/tap.sh"
. "$HERE/differential.sh"

resume_verdicts
compare_kernels 1000 "${SBO_KERNEL_PROGRAMS:-300}"
finish
