#include "platform/fleet/game_server.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include <nlohmann/json.hpp>

#include "foretick/platform/udp.hpp"

namespace ft::fleet {
namespace {

using Json = nlohmann::json;

// Whatever is missing or of another type reads as empty, so nothing here throws.

const Json& member(const Json& object, const char* key) {
    static const Json none;
    const auto found = object.find(key);
    return found != object.end() ? *found : none;
}

std::string text_of(const Json& value) { return value.is_string() ? value.get<std::string>() : ""; }

/// The sidecar quotes the numbers that have 64 bits.
std::int64_t number_of(const Json& value) {
    if (value.is_number_integer()) return value.get<std::int64_t>();
    const std::string text = text_of(value);
    std::int64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

std::map<std::string, std::string> texts_of(const Json& object) {
    std::map<std::string, std::string> texts;
    if (!object.is_object()) return texts;
    for (const auto& item : object.items()) texts[item.key()] = text_of(item.value());
    return texts;
}

Location location_of(const Json& status) {
    Location location{.host = text_of(member(status, "address"))};
    for (const Json& other : member(status, "addresses"))
        location.other_hosts.push_back(text_of(member(other, "address")));
    for (const Json& port : member(status, "ports"))
        location.ports.push_back({text_of(member(port, "name")), number_of(member(port, "port"))});
    return location;
}

std::string with_port(const std::string& host, std::int64_t port) {
    const bool is_ipv6 = host.find(':') != std::string::npos;
    return is_ipv6 ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

}  // namespace

Result<std::vector<Address>> Location::addresses(std::string_view port_name) const {
    if (host.empty() || ports.empty()) return std::vector<Address>{};
    const auto port = std::find_if(ports.begin(), ports.end(), [&](const Port& each) {
        return ports.size() == 1 || each.name == port_name;
    });
    if (port == ports.end()) {
        return failure(ErrorCode::bad_argument,
                       fmt::format("the GameServer has no port named {:?}", port_name));
    }
    if (port->number == 0) return std::vector<Address>{};
    return resolve(with_port(host, port->number)).map([&](std::vector<Address> found) {
        for (const std::string& other : other_hosts) {
            const Result<Address> address = Address::parse(with_port(other, port->number));
            if (address && std::find(found.begin(), found.end(), *address) == found.end())
                found.push_back(*address);
        }
        return found;
    });
}

std::optional<GameServer> GameServer::parse(std::string_view json) {
    const Json parsed = Json::parse(json, nullptr, false);
    const Json& root = parsed.contains("result") ? member(parsed, "result") : parsed;
    const Json& status = member(root, "status");
    if (!member(status, "state").is_string()) return std::nullopt;
    const Json& meta = member(root, "object_meta");
    const Json& health = member(member(root, "spec"), "health");
    return GameServer{
        .name = text_of(member(meta, "name")),
        .state = text_of(member(status, "state")),
        .deleted = number_of(member(meta, "deletion_timestamp")) > 0,
        .health_period_seconds = number_of(member(health, "period_seconds")),
        .location = location_of(status),
        .metadata = {texts_of(member(meta, "labels")), texts_of(member(meta, "annotations"))}};
}

}  // namespace ft::fleet
