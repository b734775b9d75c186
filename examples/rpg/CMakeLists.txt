# Foretick's own build does not read this file. It is for a copy of this folder.

cmake_minimum_required(VERSION 3.25)
project(rpg LANGUAGES CXX)

find_package(foretick 0.1 REQUIRED)

add_executable(rpg main.cpp)
target_link_libraries(rpg PRIVATE foretick::foretick)
if(NOT MSVC)
    target_compile_options(rpg PRIVATE -ffp-contract=off)
endif()
