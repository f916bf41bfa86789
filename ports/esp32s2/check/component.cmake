# cmake -DSOURCES="FILE..." [-DIDF=PATH] -P component.cmake
# Runs main/CMakeLists.txt with stand-ins for ESP-IDF's commands. It fails unless that builds
# exactly SOURCES, the files that are type-checked, and asks only for components that IDF has.
cmake_minimum_required(VERSION 3.16)

get_filename_component(main "${CMAKE_CURRENT_LIST_DIR}/../main" ABSOLUTE)
set(COMPONENT_LIB main)

macro(idf_component_register)
    cmake_parse_arguments(given "" "" "SRC_DIRS;PRIV_INCLUDE_DIRS;PRIV_REQUIRES" ${ARGN})
    foreach(folder IN LISTS given_SRC_DIRS)
        get_filename_component(folder "${folder}" ABSOLUTE BASE_DIR "${main}")
        file(GLOB found "${folder}/*.c")
        list(APPEND built ${found})
    endforeach()
endmacro()

macro(target_sources target scope)
    list(APPEND built ${ARGN})
endmacro()

macro(target_compile_options target scope)
    list(APPEND options ${ARGN})
endmacro()

include("${main}/CMakeLists.txt")

separate_arguments(SOURCES)
foreach(file IN LISTS built)
    file(RELATIVE_PATH file "${CMAKE_SOURCE_DIR}" "${file}")
    list(APPEND names "${file}")
endforeach()
list(SORT names)
list(SORT SOURCES)
if(NOT names STREQUAL SOURCES)
    message(FATAL_ERROR "The component builds\n${names}\nand not\n${SOURCES}")
endif()
if(NOT EXISTS "${given_PRIV_INCLUDE_DIRS}/brick/brick.h" OR NOT -ffp-contract=off IN_LIST options)
    message(FATAL_ERROR "The component lacks the core's headers or -ffp-contract=off")
endif()
foreach(component IN LISTS given_PRIV_REQUIRES)
    if(IDF AND NOT EXISTS "${IDF}/components/${component}/CMakeLists.txt")
        message(FATAL_ERROR "ESP-IDF has no component ${component}")
    endif()
endforeach()
