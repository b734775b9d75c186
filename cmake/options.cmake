# Compiler settings for the project's own targets. None of them reaches a game that links Foretick.

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    set(CMAKE_CXX_EXTENSIONS OFF)
    if(NOT CMAKE_RUNTIME_OUTPUT_DIRECTORY)
        set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    endif()
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
    endif()
endif()

function(foretick_own_target target)
    # So that a game may be a shared library. Programs follow, as they share precompiled headers.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    if(MSVC)
        return()
    elseif(NOT WIN32 AND NOT APPLE)
        target_compile_options(${target} PRIVATE -fPIC -fno-semantic-interposition)
    endif()
    # Fused multiply-adds round differently, so a client on another processor would mispredict.
    target_compile_options(${target} PRIVATE
        -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
        -Wno-missing-field-initializers)
    if(FORETICK_SANITIZE)
        set(sanitize -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
        target_compile_options(${target} PRIVATE ${sanitize} -fno-omit-frame-pointer)
        target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
        target_link_options(${target} PRIVATE ${sanitize})
        if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
            # What libFuzzer steers by. Counters cost other programs little, so all share a build.
            target_compile_options(${target} PRIVATE
                -fsanitize-coverage=inline-8bit-counters,pc-table)
        endif()
    endif()
endfunction()
