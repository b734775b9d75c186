# foretick::data reads and writes files. It is a library apart, so that a game without it needs no parsers.

find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

add_library(foretick-data ${data_sources})
add_library(foretick::data ALIAS foretick-data)
foretick_own_target(foretick-data)
target_include_directories(foretick-data PRIVATE src)
target_link_libraries(foretick-data
    PUBLIC foretick::foretick
    PRIVATE fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus PkgConfig::zstd)
if(NOT MSVC)
    # The parsers need both, even in a game that turns them off. No exception leaves the library.
    target_compile_options(foretick-data PRIVATE -fexceptions -frtti)
endif()
