#include "foretick/session/game.hpp"

#include "session/join_data.hpp"

namespace ft {

Result<> Game::check() const {
    return detail::Catalog::compile(description_)
        .and_then([](const auto& catalog) { return detail::prepare_contexts(*catalog); })
        .map([](const auto& /*join_data*/) {});
}

}  // namespace ft
