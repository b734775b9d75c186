# One test program for each folder, named after it. The folders mirror src/.

include(GoogleTest)

# What a folder links besides the library. It is left out of a build that lacks one of these.
set(arena_links arena-game)
set(data_links foretick::data)
set(fleet_links foretick::fleet nlohmann_json::nlohmann_json foretick::needs::httplib)
set(fuzz_links fuzz-targets)
set(limits_links foretick::data)
set(manual_links foretick::fleet foretick::data foretick::imgui foretick::tbb)
set(panels_links foretick::imgui)
set(replay_links foretick::data)
set(threads_links foretick::tbb)

file(GLOB entries CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(folder IN LISTS entries)
    file(GLOB files CONFIGURE_DEPENDS ${folder}/*.cpp)
    set(links ${${folder}_links} foretick::foretick)
    foreach(link IN LISTS links)
        if(NOT TARGET ${link})
            set(files "")
        endif()
    endforeach()
    if(NOT files)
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
        ${links} GTest::gmock_main rapidcheck fmt::fmt foretick::needs::sodium Threads::Threads)
    if(CMAKE_CROSSCOMPILING) # An emulator is slow to start, so each program is one test.
        add_test(NAME ${folder} COMMAND test-${folder} --gtest_brief=1)
        set_tests_properties(${folder} PROPERTIES TIMEOUT 3600)
    else()
        gtest_discover_tests(test-${folder} DISCOVERY_MODE PRE_TEST
            PROPERTIES TIMEOUT 300 ENVIRONMENT "RC_PARAMS=seed=1")
    endif()
endforeach()
if(CMAKE_CROSSCOMPILING)
    set_source_files_properties(core/properties_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
target_sources(test-replay PRIVATE guarantees/random_game.cpp)
# For these files only, since a path among the flags keeps checkouts from sharing compiled objects.
set_source_files_properties(data/scenarios_test.cpp replay/kept_test.cpp
    PROPERTIES COMPILE_DEFINITIONS FORETICK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
set(python ${Python3_EXECUTABLE} -B)
add_test(NAME Limits.ThePageNamesRealTests
    COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/limits/page_test.py)
if(NOT CMAKE_CROSSCOMPILING)
    add_test(NAME Wire.ASecondDecoderReadsTheMatch COMMAND ${python}
        ${CMAKE_CURRENT_SOURCE_DIR}/wire/decoder/decoder_test.py $<TARGET_FILE:test-wire>)
endif()

if(TARGET test-manual)
    set(samples ${PROJECT_SOURCE_DIR}/tools/samples.py)
    file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
    set_property(DIRECTORY APPEND
        PROPERTY CMAKE_CONFIGURE_DEPENDS ${samples} ${pages} ${PROJECT_SOURCE_DIR}/README.md)
    execute_process(COMMAND ${python} ${samples} ${CMAKE_CURRENT_BINARY_DIR}/samples
        COMMAND_ERROR_IS_FATAL ANY)
    target_include_directories(test-manual SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/samples)
    add_test(NAME Manual.EverySampleIsInATest COMMAND ${python} ${samples} --check)
endif()

# The game that `foretick new` writes, for `./dev windows`.
foreach(side IN ITEMS client server)
    add_executable(starter-${side} EXCLUDE_FROM_ALL ../examples/starter/${side}.cpp)
    foretick_own_target(starter-${side})
    target_link_libraries(starter-${side} PRIVATE foretick::data)
endforeach()

# A game cannot link a library that was built with sanitizers.
if(FORETICK_BUILD_PROGRAMS AND FORETICK_INSTALL AND NOT FORETICK_SANITIZE AND UNIX)
    add_test(NAME Package.ANewGameBuildsAndPlaysFromAMovedInstallation COMMAND bash
        ${CMAKE_CURRENT_SOURCE_DIR}/package/package_test.sh ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})
    set_tests_properties(Package.ANewGameBuildsAndPlaysFromAMovedInstallation
        PROPERTIES TIMEOUT 900 COST 100)
endif()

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
        add_test(NAME Window.${name} COMMAND ${python} ${script} ${name} $<TARGET_FILE_DIR:arena>)
        set_tests_properties(Window.${name} PROPERTIES TIMEOUT 180 SKIP_RETURN_CODE 77)
    endforeach()
endif()

if(FORETICK_BUILD_PROGRAMS AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_test(NAME Pages.open_in_chromium COMMAND ${python}
        ${CMAKE_CURRENT_SOURCE_DIR}/pages/pages_test.py $<TARGET_FILE:foretick-command>)
    set_tests_properties(Pages.open_in_chromium PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
endif()

if(FORETICK_BUILD_PROGRAMS)
    add_test(NAME Soak.AHundredSeedsPass COMMAND soak --seeds 1..100)
    add_test(NAME Soak.EachPlantedBugFitsItsFile
        COMMAND ${python} ${PROJECT_SOURCE_DIR}/tools/plant.py --check)
    set_tests_properties(Soak.AHundredSeedsPass PROPERTIES TIMEOUT 900 COST 100)
endif()
