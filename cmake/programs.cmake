# Each folder under examples/, apps/ and bench/ that has a main.cpp is a program.

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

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
        add_executable(${prefix}${name} ${files})
        foretick_own_target(${prefix}${name})
        target_link_libraries(${prefix}${name} PRIVATE foretick::foretick ${ARGN})
    endforeach()
endfunction()

set(program_libraries CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
foretick_programs(examples "")
foretick_programs(apps "" ${program_libraries})
foretick_programs(bench bench- ${program_libraries})
if(box2d_FOUND)
    target_link_libraries(physics PRIVATE box2d::box2d)
endif()
