#pragma once

#include <memory>
#include <string>
#include <utility>

#include "foretick/transport/security.hpp"
#include "foretick/world/player.hpp"

namespace ft {

namespace detail {
struct Applicant;
}

/// A client that asks to play. It may be copied, kept and answered later, though from the server's
/// thread. The first answer counts, and takes effect in the server's next update.
class JoinRequest {
public:
    explicit JoinRequest(std::shared_ptr<detail::Applicant> applicant)
        : applicant_(std::move(applicant)) {}

    [[nodiscard]] const Peer& peer() const;

    /// Null unless the game's join message is of this type.
    template <class Message>
    [[nodiscard]] const Message* message() const {
        return static_cast<const Message*>(message(detail::type_key<Message>()));
    }

    /// The player that this client has proved to be, if it is coming back. Admitting resumes it.
    [[nodiscard]] Player returning() const;

    void admit() const;

    /// Admits it as an existing player, on the strength of a proof of your own, such as the user
    /// data of a backend's token. That player's other connection, if any, ends.
    void resume(Player player) const;

    /// The client is told `reason`.
    void refuse(std::string reason) const;

private:
    [[nodiscard]] const void* message(detail::TypeKey type) const;

    std::shared_ptr<detail::Applicant> applicant_;
};

}  // namespace ft
