#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "foretick/transport/address.hpp"

namespace ft::test {

/// Answers as Agones's sidecar does in a cluster, on a loopback port that it holds all its life.
/// The GameServer starts as `Scheduled`, with no address and a counter `players`.
class MockSidecar {
public:
    struct Request {
        std::string path;
        std::string body;
    };

    /// It refuses connections until `start`.
    MockSidecar();
    ~MockSidecar();

    [[nodiscard]] std::uint16_t port() const;
    void start();
    /// Dies: the watch ends without its last chunk. The GameServer lives on.
    void stop();
    /// Takes requests, and answers none.
    void hang(bool hanging);

    /// Merges a JSON patch into the GameServer, and tells the watch.
    void change(const std::string& patch);
    void set_state(const std::string& state);
    /// Sends these bytes down the watch, as one chunk.
    void stream(const std::string& bytes);
    /// Gives this answer to each request for the path, and does nothing else. Status 0 undoes it.
    void answer(const std::string& path, int status, const std::string& body = "{}");
    /// Acts on each request for the path, but cuts the reply short.
    void lose_replies(const std::string& path);

    /// From now on, answers with a real sidecar's recorded bytes, and with 418 where there are
    /// none.
    void replay(const std::string& transcript_file);
    /// Plays the recorded exchanges for a path, as if another program had asked.
    void play(const std::string& path);

    [[nodiscard]] std::vector<Request> requests() const;
    [[nodiscard]] std::size_t count(const std::string& path) const;
    [[nodiscard]] std::size_t errors() const;
    /// The GameServer's text or number at a JSON pointer, such as `/status/state`.
    [[nodiscard]] std::string at(const std::string& pointer) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

struct Page {
    int status = 0;
    std::string content_type;
    std::string body;
};

Page fetch(const Address& address, const std::string& path, const std::string& method = "GET");

/// The text or number at a JSON pointer, `missing`, or `not JSON`.
std::string json_at(const std::string& json, const std::string& pointer);

}  // namespace ft::test
