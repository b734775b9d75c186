#include "foretick/prediction/correction.hpp"

#include <fmt/format.h>

namespace ft {

std::string Correction::message() const {
    const std::string_view subject = actor == Actor{} ? "the commands" : actor.class_name();
    return fmt::format("tick {}: {}{}{}: predicted {}, but the server had {}", tick.number, subject,
                       field.empty() ? "" : ", field ", field, predicted, server);
}

}  // namespace ft
