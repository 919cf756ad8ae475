#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
#
# Under KASAN, lockdep, kmemleak and fault injection, with several CPUs. They run in real time,
# so the tests that measure lengths of time stay out.
exec "$(dirname "$0")/boot.sh" --cpus 3 --timeout 3600 --append 'SBO_ROUNDS=5000 SBO_SECONDS=30' \
	arm64 debug kmod/module_device kmod/module_policy kmod/guest_permissions kmod/guest_fuzz \
	kmod/guest_races.sh
