#include "foretick/session/game.hpp"

#include "world/catalog.hpp"

namespace ft {

Result<> Game::check() const {
    return detail::Catalog::compile(description_).map([](const auto& /*catalog*/) {});
}

}  // namespace ft
