# One test program for each folder, named after it. The folders mirror src/.

find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB entries CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(folder IN LISTS entries)
    file(GLOB files CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(NOT files OR (folder STREQUAL arena AND NOT FORETICK_BUILD_PROGRAMS))
        continue()
    endif()
    add_executable(test-${folder} ${files})
    foretick_own_target(test-${folder})
    # Tests spend their time in the library, and compile twice as fast unoptimised.
    if(NOT MSVC)
        target_compile_options(test-${folder} PRIVATE -O0)
    endif()
    target_include_directories(test-${folder} PRIVATE . ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(test-${folder} PRIVATE
        foretick::foretick GTest::gmock_main rapidcheck fmt::fmt PkgConfig::sodium)
    gtest_discover_tests(test-${folder} DISCOVERY_MODE PRE_TEST
        PROPERTIES TIMEOUT 300 ENVIRONMENT "RC_PARAMS=seed=1")
endforeach()
target_link_libraries(test-data PRIVATE foretick::data)
if(FORETICK_BUILD_PROGRAMS)
    target_link_libraries(test-arena PRIVATE arena-game)
endif()
target_link_libraries(test-replay PRIVATE foretick::data)
target_sources(test-replay PRIVATE guarantees/random_game.cpp)
target_link_libraries(test-limits PRIVATE foretick::data)
target_link_libraries(test-panels PRIVATE foretick::imgui)
target_link_libraries(test-fuzz PRIVATE fuzz-targets)
target_link_libraries(test-threads PRIVATE foretick::tbb Threads::Threads)
# For these files only, since a path among the flags keeps checkouts from sharing compiled objects.
set_source_files_properties(data/scenarios_test.cpp replay/kept_test.cpp
    PROPERTIES COMPILE_DEFINITIONS FORETICK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

find_package(Python3 3.10 COMPONENTS Interpreter)
if(Python3_FOUND)
    set(python Python3::Interpreter -B)
    add_test(NAME Limits.ThePageNamesRealTests
        COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/limits/page_test.py)
    add_test(NAME Wire.ASecondDecoderReadsTheMatch COMMAND ${python}
        ${CMAKE_CURRENT_SOURCE_DIR}/wire/decoder/decoder_test.py $<TARGET_FILE:test-wire>)
endif()

target_link_libraries(test-fleet PRIVATE
    foretick::fleet nlohmann_json::nlohmann_json PkgConfig::httplib Threads::Threads)
if(FORETICK_BUILD_PROGRAMS)
    set_source_files_properties(fleet/programs_test.cpp
        PROPERTIES COMPILE_DEFINITIONS FORETICK_PROGRAMS="$<TARGET_FILE_DIR:fleet>")
else()
    set_source_files_properties(fleet/programs_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()

# A game may have exceptions and RTTI off, so every public header must compile without them.
if(NOT MSVC)
    set(public ${PROJECT_SOURCE_DIR}/include)
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${public} ${public}/*.hpp)
    list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
    string(JOIN "" includes ${headers})
    file(GENERATE OUTPUT public_headers.cpp CONTENT "${includes}")
    add_library(public-headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/public_headers.cpp)
    foretick_own_target(public-headers)
    target_compile_options(public-headers PRIVATE
        -fno-exceptions -fno-rtti -Wmissing-field-initializers)
    target_link_libraries(public-headers PRIVATE foretick::foretick)
endif()

# Each function named test_* in this script runs the real programs.
if(FORETICK_BUILD_PROGRAMS AND UNIX)
    set(script ${CMAKE_CURRENT_SOURCE_DIR}/programs/run_test.sh)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
    file(STRINGS ${script} names REGEX "^test_.*\\(\\) {$")
    list(TRANSFORM names REPLACE "^test_(.*)\\(.*" "\\1")
    foreach(name IN LISTS names)
        add_test(NAME Programs.${name} COMMAND bash ${script} ${name} $<TARGET_FILE_DIR:arena>)
        set_tests_properties(Programs.${name} PROPERTIES TIMEOUT 180)
    endforeach()

    # Likewise in this one, which plays in the arena's window.
    set(script ${CMAKE_CURRENT_SOURCE_DIR}/programs/window_test.py)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
    file(STRINGS ${script} names REGEX "^def test_")
    list(TRANSFORM names REPLACE "^def test_([a-z_]*).*" "\\1")
    foreach(name IN LISTS names)
        add_test(NAME Window.${name} COMMAND python3 ${script} ${name} $<TARGET_FILE_DIR:arena>)
        set_tests_properties(Window.${name} PROPERTIES TIMEOUT 180 SKIP_RETURN_CODE 77)
    endforeach()
endif()

if(FORETICK_BUILD_PROGRAMS AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_test(NAME Pages.open_in_chromium COMMAND python3 -B
        ${CMAKE_CURRENT_SOURCE_DIR}/pages/pages_test.py $<TARGET_FILE:foretick-command>)
    set_tests_properties(Pages.open_in_chromium PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
endif()
