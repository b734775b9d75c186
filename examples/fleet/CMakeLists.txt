# The server by itself, as a game of yours would build it. deploy/Dockerfile uses this.

cmake_minimum_required(VERSION 3.25)
project(race LANGUAGES CXX)

set(FORETICK_BUILD_FLEET ON CACHE STRING "")
add_subdirectory(../.. foretick)

add_executable(fleet main.cpp)
target_link_libraries(fleet PRIVATE foretick::fleet)
