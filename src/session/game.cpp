#include "foretick/session/game.hpp"

#include "session/join_data.hpp"

namespace ft {

Game::Game(GameOptions options) { description_.options = std::move(options); }
Game::Game(const Game& other) = default;
Game::Game(Game&& other) noexcept = default;
Game& Game::operator=(const Game& other) = default;
Game& Game::operator=(Game&& other) noexcept = default;
Game::~Game() = default;

detail::ComponentInfo& Game::add_component(std::string name, const detail::ValueType& type) {
    return description_.components.emplace_back(detail::ComponentInfo{std::move(name), type});
}

ClassBuilder Game::add_class(std::string name, ClassOptions options,
                             std::span<const detail::TypeKey> components) {
    detail::ClassInfo& info = description_.classes.emplace_back();
    info.name = std::move(name);
    info.options = std::move(options);
    for (const detail::TypeKey component : components) info.parts.emplace_back().type = component;
    return ClassBuilder(info);
}

detail::MessageInfo& Game::add_message(std::deque<detail::MessageInfo>& messages, std::string name,
                                       const detail::ValueType& type, RpcOptions options) {
    detail::MessageInfo& info = messages.emplace_back();
    info.type = type;
    info.format.name = std::move(name);
    info.rpc = std::move(options);
    return info;
}

LevelBuilder Game::level(std::string name) {
    return LevelBuilder(description_.levels.emplace_back(detail::LevelInfo{std::move(name)}));
}

Game& Game::system(Phase phase, std::function<void(Step&)> function) {
    description_.systems.push_back({phase, std::move(function)});
    return *this;
}

Result<> Game::check() const {
    return detail::Catalog::compile(description_)
        .and_then([](const auto& catalog) { return detail::prepare_contexts(*catalog); })
        .map([](const auto& /*join_data*/) {});
}

}  // namespace ft
