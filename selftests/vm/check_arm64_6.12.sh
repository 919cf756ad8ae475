#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
exec "$(dirname "$0")/boot.sh" arm64 6.12
