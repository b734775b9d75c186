# foretick::foretick and the optional libraries. Each is apart, so that a game needs the dependencies
# of only those that it uses.

function(foretick_library target part)
    add_library(${target} ${foretick_linkage} ${ARGN})
    add_library(foretick::${part} ALIAS ${target})
    # Before 1.0, only source code is compatible between versions.
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${part} DEFINE_SYMBOL ""
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION})
    foretick_own_target(${target})
    foretick_compile_in_batches(${target})
    target_include_directories(${target} PRIVATE src)
endfunction()

# Its dependencies need exceptions and RTTI, even in a game that turns them off. None leaves it.
function(foretick_allow_exceptions target)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -fexceptions -frtti)
    endif()
endfunction()

if(WIN32) # A type is known by the address of a variable, of which each DLL would have its own.
    set(foretick_linkage STATIC)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB_RECURSE data_sources CONFIGURE_DEPENDS src/data/*.cpp)
file(GLOB fleet_sources CONFIGURE_DEPENDS src/platform/fleet/*.cpp)
file(GLOB panel_sources CONFIGURE_DEPENDS src/platform/panels/*.cpp)
set(tbb_sources ${PROJECT_SOURCE_DIR}/src/platform/tbb.cpp)
list(REMOVE_ITEM sources ${data_sources} ${fleet_sources} ${panel_sources} ${tbb_sources})

find_package(Threads REQUIRED)
foretick_require(foretick::foretick asio expected fmt glm sodium)
if(NOT MSVC) # For Asio. No exception leaves this file.
    set_source_files_properties(src/platform/udp.cpp
        PROPERTIES COMPILE_OPTIONS "-fexceptions;-frtti")
endif()
foretick_library(foretick foretick ${sources})
target_compile_features(foretick PUBLIC cxx_std_20)
target_include_directories(foretick PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(foretick
    PUBLIC glm::glm tl::expected
    PRIVATE fmt::fmt foretick::needs::sodium Threads::Threads
        $<BUILD_INTERFACE:foretick::needs::asio> $<$<PLATFORM_ID:Windows>:ws2_32>)

# Sets `wanted`. AUTO builds a library if its dependencies are there, and else says which are not.
function(foretick_consider part)
    string(TOUPPER FORETICK_BUILD_${part} option)
    set(${option} AUTO CACHE STRING "Build foretick::${part}: ON, OFF, or AUTO if it can be built")
    set(wanted FALSE PARENT_SCOPE)
    if(${option} STREQUAL "AUTO" AND NOT FORETICK_BUILD_PROGRAMS)
        foretick_find(${ARGN})
        if(foretick_missing)
            message(STATUS "Foretick leaves out foretick::${part}, which needs:${foretick_missing}")
            return()
        endif()
    elseif(${option} OR FORETICK_BUILD_PROGRAMS)
        foretick_require(foretick::${part} ${ARGN})
    else()
        return()
    endif()
    set(wanted TRUE PARENT_SCOPE)
endfunction()

foretick_consider(data json toml zstd)
if(wanted)
    foretick_library(foretick-data data ${data_sources})
    foretick_allow_exceptions(foretick-data)
    target_link_libraries(foretick-data
        PUBLIC foretick::foretick
        PRIVATE fmt::fmt tomlplusplus::tomlplusplus foretick::needs::zstd
            $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
endif()

foretick_consider(fleet cli11 httplib json prometheus)
if(wanted)
    foretick_library(foretick-fleet fleet ${fleet_sources})
    foretick_allow_exceptions(foretick-fleet)
    target_link_libraries(foretick-fleet
        PUBLIC foretick::foretick
        PRIVATE fmt::fmt foretick::needs::httplib foretick::needs::prometheus Threads::Threads
            $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
endif()

set(FORETICK_IMGUI_TARGET "" CACHE STRING "The game's own Dear ImGui, so that there is only one")
if(FORETICK_IMGUI_TARGET)
    add_library(foretick::needs::imgui INTERFACE IMPORTED)
    target_link_libraries(foretick::needs::imgui INTERFACE ${FORETICK_IMGUI_TARGET})
endif()
foretick_consider(imgui imgui)
if(wanted)
    foretick_library(foretick-imgui imgui ${panel_sources})
    target_link_libraries(foretick-imgui
        PUBLIC foretick::foretick foretick::needs::imgui PRIVATE fmt::fmt)
endif()

foretick_consider(tbb tbb)
if(wanted)
    foretick_library(foretick-tbb tbb ${tbb_sources})
    foretick_allow_exceptions(foretick-tbb)
    target_link_libraries(foretick-tbb PUBLIC foretick::foretick PRIVATE TBB::tbb)
endif()

if(NOT PROJECT_IS_TOP_LEVEL AND NOT FORETICK_INSTALL) # A game builds only those that it links.
    foreach(target IN ITEMS foretick-data foretick-fleet foretick-imgui foretick-tbb)
        if(TARGET ${target})
            set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
        endif()
    endforeach()
endif()
