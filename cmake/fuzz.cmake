# The fuzz targets, which the tests run too, and the program that runs them under libFuzzer.

file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
list(REMOVE_ITEM fuzz_sources ${PROJECT_SOURCE_DIR}/fuzz/main.cpp)
add_library(fuzz-targets STATIC ${fuzz_sources})
foretick_own_target(fuzz-targets)
target_include_directories(fuzz-targets PUBLIC fuzz PRIVATE src)
target_link_libraries(fuzz-targets PUBLIC foretick::data fmt::fmt)
set_source_files_properties(fuzz/scenario_folder.cpp
    PROPERTIES COMPILE_DEFINITIONS FORETICK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
foretick_compile_in_batches(fuzz-targets)

if(FORETICK_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    add_executable(fuzz fuzz/main.cpp)
    target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
else()
    add_library(fuzz OBJECT fuzz/main.cpp) # So that it is still compiled, and linted.
    if(NOT MSVC)
        target_compile_options(fuzz-targets PRIVATE -O0) # Like the tests.
    endif()
endif()
foretick_own_target(fuzz)
target_link_libraries(fuzz PRIVATE fuzz-targets)
