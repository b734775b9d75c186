# Parsing the standard library and GoogleTest takes about half of a source's time, so the project's
# own build does it once. Lint reads each source without this, and so finds a missing include.

set(common_headers algorithm array bit chrono cmath cstdint cstring deque filesystem functional limits
    map memory numbers optional ranges set span string string_view unordered_map utility vector
    glm/glm.hpp glm/gtc/quaternion.hpp tl/expected.hpp fmt/format.h)

function(foretick_precompiled_headers target)
    file(CONFIGURE OUTPUT empty.cpp CONTENT "")
    add_library(${target} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
    foretick_own_target(${target})
    target_compile_features(${target} PRIVATE cxx_std_20)
    target_link_libraries(${target} PRIVATE fmt::fmt glm::glm tl::expected)
    # Otherwise Clang refuses what the compiler cache hands back.
    target_compile_options(${target} PRIVATE
        "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
    list(TRANSFORM ARGN REPLACE ".+" "<\\0>")
    target_precompile_headers(${target} PRIVATE ${ARGN})
endfunction()

foretick_precompiled_headers(precompiled ${common_headers})
if(FORETICK_BUILD_TESTS)
    foretick_precompiled_headers(precompiled-for-tests ${common_headers} gmock/gmock.h)
    target_link_libraries(precompiled-for-tests PRIVATE GTest::gmock)
    target_compile_options(precompiled-for-tests PRIVATE -O0)
endif()

# A target can use them only if its flags agree, so it must link fmt and be as optimised as they are.
function(foretick_use_precompiled_headers folder)
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        get_target_property(libraries ${target} LINK_LIBRARIES)
        get_target_property(flags ${target} COMPILE_OPTIONS)
        if(target MATCHES "^precompiled" OR NOT fmt::fmt IN_LIST libraries)
            continue()
        elseif(GTest::gmock_main IN_LIST libraries AND -O0 IN_LIST flags)
            target_precompile_headers(${target} REUSE_FROM precompiled-for-tests)
        elseif(NOT flags MATCHES "-O")
            target_precompile_headers(${target} REUSE_FROM precompiled)
        endif()
    endforeach()
    get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
    foreach(child IN LISTS children)
        foretick_use_precompiled_headers(${child})
    endforeach()
endfunction()

foretick_use_precompiled_headers(${PROJECT_SOURCE_DIR})
