# arena-game is the rules and the bots, with no sockets or drawing. Tests and benchmarks link it.

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS rules.toml)
file(READ rules.toml rules HEX)
string(REGEX REPLACE ".." "'\\\\x\\0'," rules "${rules}")
file(CONFIGURE OUTPUT built_in_rules.cpp CONTENT [[
#include <string_view>
namespace arena {
std::string_view built_in_rules() {
    static constexpr char bytes[] = {@rules@ 0};
    return {bytes, sizeof bytes - 1};
}
}
]] @ONLY)

file(GLOB game CONFIGURE_DEPENDS game/*.cpp)
add_library(arena-game STATIC ${game})
foretick_own_target(arena-game)
foretick_compile_in_batches(arena-game)
target_sources(arena-game PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/built_in_rules.cpp)
target_include_directories(arena-game PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(arena-game PUBLIC foretick::foretick foretick::data PRIVATE fmt::fmt)

target_compile_definitions(arena PRIVATE SDL_MAIN_HANDLED)
target_link_libraries(arena PRIVATE arena-game SDL2::SDL2 foretick::imgui)
