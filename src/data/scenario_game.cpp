#include "data/scenario_game.hpp"

#include <algorithm>

#include "abilities/runtime.hpp"
#include "foretick/movement/mover.hpp"

namespace ft::detail::data {
namespace {

using abilities::in_quotes;

constexpr const char* plain_class = "ScenarioActor";
constexpr const char* walker_class = "ScenarioWalker";
/// Takes a player's `NoInput`, since the player's own actor may be of a class with another input.
constexpr const char* prompter_class = "ScenarioPrompter";

const ClassInfo* class_named(const Game& game, std::string_view name) {
    const auto& classes = game.description().classes;
    const auto found = std::ranges::find(classes, name, &ClassInfo::name);
    return found != classes.end() ? &*found : nullptr;
}

void describe_walker(Game& game) {
    const auto is_mover = [](const ComponentInfo& info) {
        return info.type.key == type_key<Mover>();
    };
    if (std::ranges::none_of(game.description().components, is_mover)) describe_mover(game);
    const MoveShape shape;
    game.actor<Abilities, Mover>(walker_class)
        .hitbox("body", HitShape::capsule({0, 0, shape.radius}, {0, 0, shape.height - shape.radius},
                                          shape.radius))
        .on_input([](Actor actor, const NoInput&, Step& step) { move(actor, {}, step); });
}

Actor spawn_body(World& world, const Part& part) {
    if (part.class_name) return world.spawn(part.class_name.text);
    if (!part.position) return world.spawn(plain_class);
    const Actor walker = world.spawn(walker_class, Mover{.shape = {.space = MoveSpace::top_down}});
    if (!part.is_player) walker.drive(NoInput{});
    return walker;
}

}  // namespace

void describe_classes(Game& game, const Script& script) {
    game.input<NoInput>("ScenarioInput").field("unused", &NoInput::unused);
    game.actor<Abilities>(plain_class);
    game.actor<>(prompter_class, {.visible = when::owner})
        .on_input([](Actor, const NoInput&, Step&) {});
    if (std::ranges::any_of(script.cast,
                            [](const Part& part) { return part.position.has_value(); }))
        describe_walker(game);
    for (const AbilityRule& ability : abilities::runtime_of(game).setup.rules.abilities) {
        for (const StepRule& step : ability.steps) {
            if (step.kind == StepRule::Kind::spawn && class_named(game, step.name.text) == nullptr)
                game.actor<>(step.name.text);
        }
    }
}

std::vector<Diagnostic> check_classes(const Game& game, const Script& script) {
    std::vector<std::string> known;
    for (const ClassInfo& info : game.description().classes) known.push_back(info.name);
    std::vector<Diagnostic> errors;
    const auto find = [&](const Name& name) {
        const ClassInfo* info = class_named(game, name.text);
        if (info == nullptr)
            errors.push_back({name.where, "there is no class " + in_quotes(name.text) +
                                              abilities::suggestion(name.text, known)});
        return info;
    };
    for (const Part& part : script.cast) {
        const ClassInfo* info = part.class_name ? find(part.class_name) : nullptr;
        if (info != nullptr &&
            std::ranges::count(info->parts, type_key<Abilities>(), &ClassPart::type) == 0)
            errors.push_back({part.class_name.where,
                              "the class " + in_quotes(info->name) + " has no Abilities"});
    }
    for (const Expectation& expected : script.expectations) {
        if (expected.question->subject == Subject::spawned_class) find(expected.subject);
    }
    return errors;
}

Actor spawn_part(World& world, const Part& part, Player player) {
    const Actor actor = spawn_body(world, part);
    if (!actor || !actor.has<Abilities>()) return actor;
    actor.edit<Abilities>().mode = part.mode;
    actor.set_group(part.group);
    if (part.position && actor.has<Mover>()) teleport(actor, *part.position);
    if (player) {
        player.control(actor);
        player.control(world.spawn(prompter_class));
        if (part.group != Group::none) player.join(part.group);
    }
    const AbilitySystem system = ft::abilities(actor);
    for (const Amount& base : part.attributes) system.set_base(base.name.text, base.value.post);
    for (const Name& tag : part.tags) system.add_tag(tag.text);
    for (const Name& ability : part.abilities) system.grant(ability.text, {.level = part.level});
    return actor;
}

}  // namespace ft::detail::data
