// The samples of the pages on engines, threads, panels and fleets.

#include <imgui.h>

#include <csignal>
#include <map>
#include <thread>

#include "manual/stage.hpp"
#include "foretick/platform/keys.hpp"
#include "fleets/1.1.inc"
#include "inspecting/1.1.inc"
#include "performance/1.1.inc"

namespace manual {
namespace {

struct Engine {
    void create(ft::ActorId id, std::string_view /*model*/) { entities[id] = {}; }
    void destroy(ft::ActorId id) { entities.erase(id); }
    void move(ft::ActorId id, glm::vec3 position) { entities.at(id) = position; }
    Engine& jobs() { return *this; }
    void run_and_wait(std::size_t count, const std::function<void(std::size_t)>& job) {
        for (std::size_t i = 0; i < count; ++i) job(i);
        jobs_run += count;
    }

    std::map<ft::ActorId, glm::vec3> entities;
    std::size_t jobs_run = 0;
};

TEST(Manual, AnEngineMirrorsTheActors) {
    Engine engine;
    ft::Game game = game_with_body();
#include "embedding/2.1.inc"
    Stage stage(game);
    ft::Client& client = stage.client;
#include "embedding/2.2.inc"
    const ft::Actor crate = stage.world.spawn("Crate", Body{.position = {3, 0, 0}});
    stage.settle();
    const ft::Time now = stage.bed.now();
#include "embedding/1.inc"
    EXPECT_EQ(engine.entities.at(crate.id()).x, 3);
    crate.destroy();
    stage.settle();
    EXPECT_THAT(engine.entities, IsEmpty());
}

#include "embedding/3.inc"

TEST(Manual, ASystemOfYourOwnIsPredicted) {
    ft::Game game = new_game();
    describe_guns(game);
    game.context<Tuning>("Tuning").value().clip = 12;
    game.actor<Gun>("Hero");
    Stage stage(game);
    stage.copy(stage.control("Hero")).command(Reload{});
    stage.bed.run(50ms);
    EXPECT_EQ(stage.client.pawn().get<Gun>().ammo, 12U);
}

void expect_a_crowd_to_converge(const ft::ServerOptions& options) {
    ft::Game game = game_with_body();
    game.actor<Body>("Crate");
    Stage stage(game, options);
    for (int i = 0; i < 40; ++i) stage.bed.add_client();
    stage.world.spawn("Crate");
    stage.bed.run(2s);
    EXPECT_TRUE(stage.bed.converged());
}

TEST(Manual, WorkIsSharedOut) {
    Engine engine;
#include "performance/1.2.inc"
    expect_a_crowd_to_converge(options);
#include "performance/2.inc"
    expect_a_crowd_to_converge(options);
    EXPECT_GT(engine.jobs_run, 0U);
}

TEST(Manual, ThePanelsDraw) {
    Stage stage(new_game());
    ft::Client& client = stage.client;
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = {1280, 720};
    ImGui::GetIO().Fonts->Build();
    for (int frame = 0; frame < 2; ++frame) {
        ImGui::NewFrame();
#include "inspecting/1.2.inc"
        ImGui::Render();
    }
    EXPECT_GT(ImGui::GetDrawData()->TotalVtxCount, 0);
    ImGui::DestroyContext();
}

ft::Game race() {
    ft::Game game = new_game();
    game.actor<>("Runner");
    return game;
}

int fail(const ft::Error& error) {
    note(error.message);
    return 1;
}

#include "fleets/1.2.inc"

TEST(Manual, AFleetServerRunsUntilItIsDrained) {
    std::array<std::string, 4> words{"race", "--listen=127.0.0.1:0", "--metrics=off", "--nonsense"};
    std::array<char*, 4> argv{words[0].data(), words[1].data(), words[2].data(), words[3].data()};
    EXPECT_EQ(main(4, argv.data()), 1);
    EXPECT_THAT(calls().back(), HasSubstr("--nonsense"));

    // The signal does nothing until the server listens for it.
    const auto before = std::signal(SIGTERM, SIG_IGN);
    std::jthread terminator([](const std::stop_token& done) {
        for (; !done.stop_requested(); std::this_thread::sleep_for(100ms))
            (void)std::raise(SIGTERM);
    });
    EXPECT_EQ(main(3, argv.data()), 0);
    terminator = {};
    (void)std::signal(SIGTERM, before);
}

TEST(Manual, ATokenLeadsToItsServer) {
    const ft::Key key{1, 2, 3};
    ft::Server server = ft::listen(race(), "127.0.0.1:0", {.listen = {.backend_key = key}}).value();
    const std::string text = ft::to_base64(
        ft::make_token(key, {.server = server.address()}, ft::system_environment()).value());
    const auto warn = [](const std::string& message) { ADD_FAILURE() << message; };
#include "fleets/2.inc"
    ft::run_loop([&](ft::Time now) {
        server.update(now);
        client.value().update(now);
        return !client->playing() && !client->disconnected();
    });
    EXPECT_TRUE(client->playing());
}

}  // namespace
}  // namespace manual
