// The samples of the page on movement.

#include "manual/stage.hpp"

namespace manual {
namespace {

TEST(Manual, AHeroDashesAndIsStoppedByAWall) {
    struct Lift {
        glm::vec3 position{0, 20, 1};
    };
    ft::Game game = new_game();
    game.component<Lift>("Lift").location("position", &Lift::position);
#include "movement/1.inc"
#include "movement/5.2.inc"
    ft::TestBed bed(game);
    const ft::Server& server = bed.server();
#include "movement/5.1.inc"
    ASSERT_TRUE(built);
    const ft::Actor hero = bed.world().spawn("Hero", ft::Mover{.position = {0, 5, 0}});
    hero.drive(Input{});
    bed.world().after(0s, [&](ft::Step& step) {
        const glm::dvec3 aim{1, 0, 0};
#include "movement/2.inc"
    });
    bed.run(1s);
    EXPECT_NEAR(hero.get<ft::Mover>().position.x, 4, 0.01);
    hero.drive(Input{.stick = {1, 0}, .jump = false});
    bed.run(2s);
    EXPECT_NEAR(hero.get<ft::Mover>().position.x, 9.6, 0.05);

    const ft::Actor lift = bed.world().spawn("Lift");
    hero.drive(Input{});
    ft::teleport(hero, {0, 20, 2});
    bed.run(1s);
    EXPECT_EQ(hero.get<ft::Mover>().base, lift.id());
}

struct Input {
    glm::dvec3 move{0};
    bool grab = true;
};

glm::dvec3 wanted() { return {1, 0, 0}; }

#include "movement/4.1.inc"

void climb(ft::Actor hero, const Input& input, ft::Step& step) {
    const glm::dvec3 ahead = wanted();
    const ft::Intent intent{.move = input.move};
#include "movement/4.2.inc"
}

TEST(Manual, AHeroClimbsAWall) {
    ft::Game game = new_game();
    game.input<Input>().field("move", &Input::move, ft::unit_range).field("grab", &Input::grab);
    ft::describe_mover(game);
    game.actor<ft::Mover>("Hero").on_input(climb);
    Stage stage(game);
    ft::Client& client = stage.client;
    ft::SolidWorld on_server(stage.world);
    ft::SolidWorld on_client(client.world());
    for (ft::SolidWorld* walls : {&on_server, &on_client})
        ASSERT_TRUE(walls->set(
            {ft::Solid::box({-9, -9, -1}, {9, 9, 0}), ft::Solid::rectangle({2, -9}, {3, 9})}));
#include "movement/3.inc"
    const ft::Actor hero = stage.control("Hero");
    stage.settle();
    EXPECT_EQ(hero.get<ft::Mover>().mode, climbing);
    EXPECT_GT(hero.get<ft::Mover>().position.z, 1);
}

}  // namespace
}  // namespace manual
