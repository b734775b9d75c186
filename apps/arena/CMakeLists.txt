# arena-game is the rules and the bots, with no sockets or drawing. Tests and benchmarks link it.

file(GLOB game CONFIGURE_DEPENDS game/*.cpp)
add_library(arena-game STATIC ${game})
foretick_own_target(arena-game)
foretick_compile_in_batches(arena-game)
foretick_embed(arena-game ${CMAKE_CURRENT_SOURCE_DIR} rules.toml)
target_include_directories(arena-game PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(arena-game PUBLIC foretick::foretick foretick::data PRIVATE fmt::fmt)

target_compile_definitions(arena PRIVATE SDL_MAIN_HANDLED)
target_link_libraries(arena PRIVATE arena-game SDL2::SDL2 foretick::imgui)
