# Finds what Foretick depends on. The build and the installed package both use this file.

# Leaves a line in foretick_missing, unless `target` exists or can be found.
#
#   PACKAGE  its CMake package, and any version
#   AS       that package's target, if it is not `target` itself
#   MODULE   its pkg-config module, for systems that have no CMake package of it
#   HEADER   a header to look for, if it has neither
function(foretick_look_for target)
    cmake_parse_arguments(PARSE_ARGV 1 it "" "AS;MODULE;HEADER;DEBIAN;VCPKG" PACKAGE)
    if(it_PACKAGE AND NOT TARGET ${target} AND NOT TARGET "${it_AS}")
        find_package(${it_PACKAGE} CONFIG QUIET)
    endif()
    if(it_MODULE AND NOT TARGET ${target} AND NOT TARGET "${it_AS}")
        find_package(PkgConfig QUIET)
        if(PKG_CONFIG_FOUND)
            pkg_check_modules(foretick_${it_VCPKG} QUIET IMPORTED_TARGET ${it_MODULE})
        endif()
        set(it_AS PkgConfig::foretick_${it_VCPKG})
        string(APPEND it_DEBIAN " pkg-config")
    endif()
    if(TARGET ${target})
        return()
    elseif(TARGET "${it_AS}")
        add_library(${target} INTERFACE IMPORTED)
        target_link_libraries(${target} INTERFACE ${it_AS})
        return()
    elseif(it_HEADER)
        find_path(FORETICK_${it_VCPKG}_INCLUDE ${it_HEADER})
        if(FORETICK_${it_VCPKG}_INCLUDE)
            add_library(${target} INTERFACE IMPORTED)
            target_include_directories(${target} INTERFACE ${FORETICK_${it_VCPKG}_INCLUDE})
            return()
        endif()
    endif()
    string(APPEND foretick_missing
        "\n  ${it_VCPKG}: apt-get install ${it_DEBIAN}, or vcpkg install ${it_VCPKG}")
    set(foretick_missing "${foretick_missing}" PARENT_SCOPE)
endfunction()

# Sets foretick_missing to a line for each of the named dependencies that is not there.
function(foretick_find)
    set(asio foretick::needs::asio HEADER asio.hpp DEBIAN libasio-dev VCPKG asio)
    set(box2d box2d::box2d PACKAGE box2d 2.4 DEBIAN libbox2d-dev VCPKG box2d)
    set(cli11 CLI11::CLI11 PACKAGE CLI11 DEBIAN libcli11-dev VCPKG cli11)
    set(expected tl::expected PACKAGE tl-expected DEBIAN libexpected-dev VCPKG tl-expected)
    set(fmt fmt::fmt PACKAGE fmt DEBIAN libfmt-dev VCPKG fmt)
    set(glm glm::glm PACKAGE glm DEBIAN libglm-dev VCPKG glm)
    set(gtest GTest::gmock_main PACKAGE GTest DEBIAN libgmock-dev VCPKG gtest)
    set(httplib foretick::needs::httplib PACKAGE httplib AS httplib::httplib MODULE cpp-httplib
        DEBIAN libcpp-httplib-dev VCPKG cpp-httplib)
    set(imgui foretick::needs::imgui PACKAGE imgui AS imgui::imgui MODULE imgui
        DEBIAN "libimgui-dev libstb-dev" VCPKG imgui)
    set(json nlohmann_json::nlohmann_json PACKAGE nlohmann_json
        DEBIAN nlohmann-json3-dev VCPKG nlohmann-json)
    set(prometheus foretick::needs::prometheus PACKAGE prometheus-cpp AS prometheus-cpp::core
        MODULE prometheus-cpp-core DEBIAN prometheus-cpp-dev VCPKG prometheus-cpp)
    set(rapidcheck rapidcheck PACKAGE rapidcheck DEBIAN librapidcheck-dev VCPKG rapidcheck)
    set(sdl2 SDL2::SDL2 PACKAGE SDL2 2.0.18 DEBIAN libsdl2-dev VCPKG sdl2)
    set(sodium foretick::needs::sodium PACKAGE unofficial-sodium AS unofficial-sodium::sodium
        MODULE libsodium DEBIAN libsodium-dev VCPKG libsodium)
    set(tbb TBB::tbb PACKAGE TBB DEBIAN libtbb-dev VCPKG tbb)
    set(toml tomlplusplus::tomlplusplus PACKAGE tomlplusplus
        DEBIAN libtomlplusplus-dev VCPKG tomlplusplus)
    set(zstd foretick::needs::zstd PACKAGE zstd AS zstd::libzstd MODULE libzstd
        DEBIAN libzstd-dev VCPKG zstd)

    set(foretick_missing "")
    foreach(name IN LISTS ARGN)
        foretick_look_for(${${name}})
    endforeach()
    set(foretick_missing "${foretick_missing}" PARENT_SCOPE)
endfunction()

# Stops, and names all that `user` lacks.
function(foretick_require user)
    foretick_find(${ARGN})
    if(foretick_missing)
        message(FATAL_ERROR "Foretick cannot find what ${user} needs:${foretick_missing}")
    endif()
endfunction()
