# Each folder under examples/, apps/ and bench/ that has a main.cpp is a program.

find_package(CLI11 REQUIRED)


# Only examples/physics needs Box2D. It is left out without it, unless the tests are to run it.
if(FORETICK_BUILD_TESTS)
    find_package(box2d 2.4 REQUIRED)
else()
    find_package(box2d 2.4 QUIET)
endif()

function(foretick_programs folder prefix)
    file(GLOB mains CONFIGURE_DEPENDS ${folder}/*/main.cpp)
    foreach(main IN LISTS mains)
        cmake_path(GET main PARENT_PATH directory)
        cmake_path(GET directory FILENAME name)
        if(name STREQUAL physics AND NOT box2d_FOUND)
            continue()
        endif()
        file(GLOB files CONFIGURE_DEPENDS ${directory}/*.cpp)
        set(target ${prefix}${name})
        if(target STREQUAL foretick) # The library has that name.
            set(target foretick-command)
        endif()
        add_executable(${target} ${files})
        set_target_properties(${target} PROPERTIES OUTPUT_NAME ${prefix}${name})
        foretick_own_target(${target})
        target_link_libraries(${target} PRIVATE foretick::foretick ${ARGN})
    endforeach()
endfunction()

set(program_libraries CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
foretick_programs(examples "")
foretick_programs(apps "" ${program_libraries})
foretick_programs(bench bench- ${program_libraries})
add_subdirectory(apps/arena)
target_link_libraries(foretick-command PRIVATE foretick::data)
target_link_libraries(bench-tables PRIVATE foretick::data)
target_link_libraries(bench-crowd PRIVATE foretick::tbb Threads::Threads)
target_link_libraries(bench-server PRIVATE PkgConfig::sodium)
if(box2d_FOUND)
    target_link_libraries(physics PRIVATE box2d::box2d)
endif()
