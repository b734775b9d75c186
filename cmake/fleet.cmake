# foretick::fleet speaks HTTP. It is a library apart, so that a client needs none of this.

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

add_library(foretick-fleet ${fleet_sources})
add_library(foretick::fleet ALIAS foretick-fleet)
foretick_own_target(foretick-fleet)
target_include_directories(foretick-fleet PRIVATE src)
target_link_libraries(foretick-fleet
    PUBLIC foretick::foretick
    PRIVATE CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json PkgConfig::httplib Threads::Threads)
if(NOT MSVC)
    # Its dependencies need both, even in a game that turns them off.
    target_compile_options(foretick-fleet PRIVATE -fexceptions -frtti)
endif()
