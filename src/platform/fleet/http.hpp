#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>

#include "foretick/core/error.hpp"
#include "foretick/core/time.hpp"
#include "foretick/transport/address.hpp"

namespace httplib {
class Client;
class Server;
}  // namespace httplib

namespace ft::fleet {

/// The most bytes in a reply, or in a line of a stream. Kubernetes stores no larger object.
inline constexpr std::size_t max_reply_size = std::size_t{2} << 20;

struct Reply {
    int status = 0;  ///< Zero if no whole reply came, and then `body` says why.
    std::string body;
};

/// Blocking requests to a port of 127.0.0.1, one at a time.
class HttpClient {
public:
    /// A request fails when the peer has been silent for `timeout`.
    HttpClient(std::uint16_t port, Duration timeout);
    ~HttpClient();

    Reply send(std::string method, std::string path, std::string json = {});
    /// Hands over each whole line of a GET's body as it arrives, until the body ends.
    void stream(std::string path, const std::function<void(std::string_view)>& take_line);
    /// Fails the request that another thread is waiting on.
    void interrupt();

private:
    std::unique_ptr<httplib::Client> client_;
};

/// Answers GET requests for one path, on threads of its own.
class HttpPage {
public:
    static Result<std::unique_ptr<HttpPage>> serve(std::string_view address, std::string path,
                                                   std::string content_type,
                                                   std::function<std::string()> write);
    ~HttpPage();

    [[nodiscard]] Address address() const { return address_; }

private:
    HttpPage(std::unique_ptr<httplib::Server> server, Address address);

    std::unique_ptr<httplib::Server> server_;
    Address address_;
    std::thread thread_;
};

}  // namespace ft::fleet
