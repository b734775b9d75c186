#include "platform/fleet/http.hpp"

#include <fmt/format.h>
#include <httplib.h>

#include <atomic>
#include <cerrno>
#include <system_error>
#include <utility>

#include "platform/host_port.hpp"

namespace ft::fleet {
namespace {

constexpr Duration connect_timeout = std::chrono::milliseconds(500);
constexpr Duration scraper_timeout = std::chrono::seconds(1);
constexpr std::size_t page_threads = 2;

httplib::Result exchange(httplib::Client& client, httplib::Request request,
                         const std::function<bool(std::string_view)>& take) {
    if (!request.body.empty()) request.set_header("Content-Type", "application/json");
    request.content_receiver = [&](const char* data, std::size_t size, std::uint64_t /*offset*/,
                                   std::uint64_t /*total*/) { return take({data, size}); };
    return client.send(request);
}

std::string cause_of(httplib::Error error) {
    switch (error) {
        case httplib::Error::Connection:
        case httplib::Error::ConnectionTimeout: return "cannot connect";
        case httplib::Error::Canceled: return "the reply is too large";
        default: return "no reply";
    }
}

/// The library's default would let two servers share a port, and each get half of the requests.
void set_socket_options([[maybe_unused]] socket_t socket) {
#ifndef _WIN32
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
#endif
}

/// Sets the port, if the system was to choose it.
bool bind_to(httplib::Server& server, Address& address) {
    const std::string text = address.to_string();
    std::string host = text.substr(0, text.rfind(':'));
    if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
    if (address.port != 0) return server.bind_to_port(host, address.port);
    const int port = server.bind_to_any_port(host);
    if (port > 0) address.port = static_cast<std::uint16_t>(port);
    return port > 0;
}

Result<std::vector<Address>> candidates_for(const HostPort& name) {
    if (!name.addresses.empty()) return name.addresses;
    if (!name.host.empty())
        return failure(ErrorCode::bad_argument, "the host must be an IP address or localhost");
    const Address ipv4{.family = Address::Family::ipv4, .port = name.port};
    return std::vector<Address>{{.family = Address::Family::ipv6, .port = name.port}, ipv4};
}

}  // namespace

HttpClient::HttpClient(std::uint16_t port, Duration timeout)
    : client_(std::make_unique<httplib::Client>("127.0.0.1", port)) {
    client_->set_connection_timeout(connect_timeout);
    client_->set_read_timeout(timeout);
    client_->set_write_timeout(timeout);
    client_->set_tcp_nodelay(true);
}

HttpClient::~HttpClient() = default;

Reply HttpClient::send(std::string method, std::string path, std::string json) {
    std::string body;
    const httplib::Result result = exchange(
        *client_, {.method = std::move(method), .path = std::move(path), .body = std::move(json)},
        [&](std::string_view part) { return body.append(part).size() <= max_reply_size; });
    return result ? Reply{result->status, std::move(body)} : Reply{0, cause_of(result.error())};
}

void HttpClient::stream(std::string path, const std::function<void(std::string_view)>& take_line) {
    std::string line;
    exchange(*client_, {.method = "GET", .path = std::move(path)}, [&](std::string_view part) {
        for (const char c : part) {
            if (c == '\n') {
                take_line(std::exchange(line, {}));
            } else {
                if (line.size() == max_reply_size) return false;
                line += c;
            }
        }
        return true;
    });
}

void HttpClient::interrupt() { client_->stop(); }

Result<std::unique_ptr<HttpPage>> HttpPage::serve(std::string_view address, std::string path,
                                                  std::string content_type,
                                                  std::function<std::string()> write) {
    const auto candidates = HostPort::parse(address).and_then(candidates_for);
    if (!candidates) return tl::unexpected(candidates.error());
    auto server = std::make_unique<httplib::Server>();
    server->new_task_queue = [] { return new httplib::ThreadPool(page_threads); };
    server->set_socket_options(set_socket_options)
        .set_keep_alive_max_count(1)
        .set_keep_alive_timeout(1)
        .set_read_timeout(scraper_timeout)
        .set_write_timeout(scraper_timeout);
    // Answering before the routing means that no request's body is ever read.
    server->set_pre_routing_handler([=](const httplib::Request& request, httplib::Response& reply) {
        const bool is_read = request.method == "GET" || request.method == "HEAD";
        reply.status = request.path != path ? 404 : is_read ? 200 : 405;
        if (reply.status == 200) reply.set_content(write(), content_type);
        return httplib::Server::HandlerResponse::Handled;
    });
    for (Address candidate : *candidates) {
        if (bind_to(*server, candidate))
            return std::unique_ptr<HttpPage>(new HttpPage(std::move(server), candidate));
        if (errno == EADDRINUSE) break;
    }
    return failure(ErrorCode::system, std::generic_category().message(errno));
}

HttpPage::HttpPage(std::unique_ptr<httplib::Server> server, Address address)
    : server_(std::move(server)), address_(address) {
    // The library ignores a `stop` that comes before it has started.
    const auto ended = std::make_shared<std::atomic<bool>>(false);
    thread_ = std::thread([this, ended] {
        server_->listen_after_bind();
        *ended = true;
    });
    while (!server_->is_running() && !*ended) std::this_thread::yield();
}

HttpPage::~HttpPage() {
    server_->stop();
    thread_.join();
}

}  // namespace ft::fleet
