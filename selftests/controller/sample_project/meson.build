# SPDX-License-Identifier: GPL-3.0-or-later
project('blend', 'c', default_options: ['buildtype=debugoptimized'])
blend = shared_library('blend', 'src/blend.c', version: '1.0.0')
executable('prog', 'src/main.c', link_with: blend)
