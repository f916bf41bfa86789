cmake_minimum_required(VERSION 3.16)

include($ENV{IDF_PATH}/tools/cmake/project.cmake)
idf_build_set_property(MINIMAL_BUILD ON)
# cJSON recurses, and its own limit of 1000 is deeper than a task's stack.
idf_build_set_property(COMPILE_DEFINITIONS CJSON_NESTING_LIMIT=8 APPEND)
project(bricks)
