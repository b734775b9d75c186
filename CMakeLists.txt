cmake_minimum_required(VERSION 3.25)
project(foretick LANGUAGES CXX DESCRIPTION "Server-authoritative actors with client prediction")

option(FORETICK_BUILD_DATA "Build foretick::data, which reads files" ${PROJECT_IS_TOP_LEVEL})
option(FORETICK_BUILD_PROGRAMS "Build the examples, apps and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(FORETICK_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FORETICK_SANITIZE "Build everything with ASan and UBSan" OFF)

include(cmake/options.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(tl-expected REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
find_path(FORETICK_ASIO_INCLUDE asio.hpp REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB_RECURSE data_sources CONFIGURE_DEPENDS src/data/*.cpp)
file(GLOB panel_sources CONFIGURE_DEPENDS src/platform/panels/*.cpp)
list(REMOVE_ITEM sources ${data_sources} ${panel_sources} ${PROJECT_SOURCE_DIR}/src/platform/tbb.cpp)
add_library(foretick ${sources})
add_library(foretick::foretick ALIAS foretick)
foretick_own_target(foretick)
target_compile_features(foretick PUBLIC cxx_std_20)
target_include_directories(foretick PUBLIC include PRIVATE src)
target_include_directories(foretick SYSTEM PRIVATE ${FORETICK_ASIO_INCLUDE})
target_link_libraries(foretick
    PUBLIC glm::glm tl::expected
    PRIVATE fmt::fmt PkgConfig::sodium Threads::Threads $<$<PLATFORM_ID:Windows>:ws2_32>)
if(NOT MSVC)
    # Asio needs both, even in a game that turns them off. No exception leaves this file.
    set_source_files_properties(src/platform/udp.cpp
        PROPERTIES COMPILE_OPTIONS "-fexceptions;-frtti")
endif()

if(FORETICK_BUILD_DATA OR FORETICK_BUILD_PROGRAMS OR FORETICK_BUILD_TESTS)
    include(cmake/data.cmake)
endif()
include(cmake/imgui.cmake)
include(cmake/tbb.cmake)
if(FORETICK_BUILD_PROGRAMS)
    include(cmake/programs.cmake)
endif()
if(FORETICK_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
