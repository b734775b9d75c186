#include "foretick/transport/status.hpp"

namespace ft {
namespace {

struct Wording {
    std::string_view name;
    std::string_view sentence;
};

Wording wording(DisconnectReason reason) {
    using enum DisconnectReason;
    switch (reason) {
        case left: return {"left", "the client left"};
        case server_stopped: return {"server_stopped", "the server stopped"};
        case kicked: return {"kicked", "kicked by the server"};
        case timed_out: return {"timed_out", "the connection timed out"};
        case no_answer: return {"no_answer", "no server answered"};
        case server_full: return {"server_full", "the server is full"};
        case wrong_password: return {"wrong_password", "the password is wrong"};
        case wrong_server_key:
            return {"wrong_server_key", "the server's key is not the pinned one"};
        case token_required: return {"token_required", "the server requires a connect token"};
        case bad_token: return {"bad_token", "the connect token is not valid"};
        case token_expired: return {"token_expired", "the connect token has expired"};
        case different_game: return {"different_game", "client and server run different games"};
        case refused: return {"refused", "the server refused to admit this player"};
        case replaced: return {"replaced", "the player came back on another connection"};
        case too_slow: return {"too_slow", "the connection could not keep up"};
        case protocol_error: return {"protocol_error", "the peer broke the protocol"};
    }
    return {"unknown", "the connection ended for an unknown reason"};
}

}  // namespace

std::string_view to_string(DisconnectReason reason) { return wording(reason).name; }

std::string Disconnect::message() const {
    const std::string sentence(wording(reason).sentence);
    return detail.empty() ? sentence : sentence + ": " + detail;
}

}  // namespace ft
