# SPDX-License-Identifier: GPL-3.0-or-later
cmake_minimum_required(VERSION 3.13)
project(blend C)
add_library(blend SHARED src/blend.c)
set_target_properties(blend PROPERTIES VERSION 1.0 SOVERSION 1)
add_executable(prog src/main.c)
target_link_libraries(prog blend)
