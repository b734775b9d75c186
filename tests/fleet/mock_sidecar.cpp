#include "fleet/mock_sidecar.hpp"

#include <httplib.h>

#include <nlohmann/json.hpp>

namespace ft::test {
namespace {

using namespace std::chrono_literals;
using Json = nlohmann::json;

constexpr const char* json_type = "application/json";
constexpr const char* scheduled = R"({
    "object_meta": {"name": "race-1", "deletion_timestamp": "0", "annotations": {}, "labels": {}},
    "spec": {"health": {"disabled": false, "period_seconds": 5, "failure_threshold": 3}},
    "status": {"state": "Scheduled", "address": "", "addresses": [], "ports": [], "players": null,
               "counters": {"players": {"count": "0", "capacity": "1000"}}, "lists": {}}})";

struct Answer {
    int status = 200;
    std::string body = "{}";
};

Json parse(const std::string& text) { return Json::parse(text, nullptr, false); }

}  // namespace

struct MockSidecar::State {
    void change(const Json& patch) {
        record.merge_patch(patch);
        stream(line());
    }

    void set_state(const std::string& state) { change({{"status", {{"state", state}}}}); }
    [[nodiscard]] std::string line() const { return Json{{"result", record}}.dump() + '\n'; }

    void stream(std::string bytes) {
        chunks.push_back(std::move(bytes));
        changed.notify_all();
    }

    Answer play(const Json& exchange) {
        for (const Json& chunk : exchange.value("watch_chunks", Json::array())) {
            record = parse(chunk.get<std::string>())["result"];
            stream(chunk.get<std::string>());
        }
        return {exchange["status"].get<int>(), exchange["response_body"].get<std::string>()};
    }

    Answer recorded(const httplib::Request& request) {
        for (const Json& exchange : transcript) {
            const Json& body = exchange["request_body"];
            if (exchange["method"] == request.method && exchange["path"] == request.path &&
                (body.is_null() ? "" : body.get<std::string>()) == request.body)
                return play(exchange);
        }
        return {418};
    }

    Answer modelled(const httplib::Request& request) {
        const std::string call = request.method + ' ' + request.path;
        const Json body = parse(request.body);
        if (!body.is_object()) return {400, ""};
        if (call == "POST /ready") {
            set_state("RequestReady");
            set_state("Ready");
        } else if (call == "POST /allocate") {
            set_state("Allocated");
        } else if (call == "POST /shutdown") {
            set_state("Shutdown");
        } else if (call == "PATCH /v1beta1/counters/players") {
            record.merge_patch({{"status", {{"counters", {{"players", body}}}}}});
            // A count may come at any time, and must not overwrite what a test has streamed.
            if (!scripted) stream(line());
        } else if (call.starts_with("PATCH /v1beta1/counters/")) {
            return {500, R"({"code":2,"message":"not found. Counter not found","details":[]})"};
        } else if (call != "POST /health") {
            return {404};
        }
        return {};
    }

    Answer decide(const httplib::Request& request) {
        if (const auto found = answers.find(request.path); found != answers.end())
            return found->second;
        if (request.method == "GET" && request.path == "/gameserver") return {200, record.dump()};
        return transcript.is_null() ? modelled(request) : recorded(request);
    }

    void watch(httplib::Response& response) {
        auto provide = [this, first = line(), next = chunks.size()](
                           std::size_t /*offset*/, httplib::DataSink& sink) mutable {
            std::unique_lock lock(mutex);
            changed.wait(lock, [&] { return !up || !first.empty() || next < chunks.size(); });
            if (!up) return false;
            const std::string chunk = first.empty() ? chunks[next++] : std::exchange(first, {});
            lock.unlock();
            return sink.write(chunk.data(), chunk.size());
        };
        response.set_chunked_content_provider(json_type, provide);
    }

    void handle(const httplib::Request& request, httplib::Response& response) {
        std::unique_lock lock(mutex);
        requests.push_back({request.path, request.body});
        changed.wait(lock, [this] { return !hanging || !up; });
        if (request.path == "/watch/gameserver" && !answers.contains(request.path))
            return watch(response);
        const Answer answer = decide(request);
        errors += answer.status == 200 ? 0 : 1;
        response.status = answer.status;
        if (request.path != losing) return response.set_content(answer.body, json_type);
        response.set_content_provider(answer.body.size(), json_type,
                                      [](auto&&...) { return false; });
    }

    int holder = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    std::uint16_t port = 0;
    std::unique_ptr<httplib::Server> server;
    std::thread thread;

    std::mutex mutex;
    std::condition_variable changed;
    bool up = false;
    bool hanging = false;
    bool scripted = false;
    Json record = parse(scheduled);
    Json transcript;
    std::vector<std::string> chunks;
    std::map<std::string, Answer> answers;
    std::string losing;
    std::vector<Request> requests;
    std::size_t errors = 0;
};

MockSidecar::MockSidecar() : state_(std::make_unique<State>()) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* const generic = reinterpret_cast<sockaddr*>(&address);
    const bool bound = bind(state_->holder, generic, size) == 0 &&
                       getsockname(state_->holder, generic, &size) == 0;
    detail::require(bound, "the mock sidecar has no port");
    // Only now, so that the port was nobody else's.
    const int yes = 1;
    setsockopt(state_->holder, SOL_SOCKET, SO_REUSEPORT, &yes, sizeof yes);
    state_->port = ntohs(address.sin_port);
}

MockSidecar::~MockSidecar() {
    if (state_->server) stop();
    close(state_->holder);
}

std::uint16_t MockSidecar::port() const { return state_->port; }

void MockSidecar::start() {
    State& state = *state_;
    state.up = true;
    state.server = std::make_unique<httplib::Server>();
    state.server->new_task_queue = [] { return new httplib::ThreadPool(8); };
    const httplib::Server::Handler handle = std::bind_front(&State::handle, &state);
    state.server->Get(".*", handle).Post(".*", handle).Patch(".*", handle).set_tcp_nodelay(true);
    detail::require(state.server->bind_to_port("127.0.0.1", state.port), "the mock cannot bind");
    state.thread = std::thread([&state] { state.server->listen_after_bind(); });
    while (!state.server->is_running()) std::this_thread::sleep_for(1ms);
}

void MockSidecar::stop() {
    state_->server->stop();
    {
        const std::lock_guard lock(state_->mutex);
        state_->up = false;
        state_->changed.notify_all();
    }
    state_->thread.join();
    state_->server.reset();
}

void MockSidecar::hang(bool hanging) {
    const std::lock_guard lock(state_->mutex);
    state_->hanging = hanging;
    state_->changed.notify_all();
}

void MockSidecar::change(const std::string& patch) {
    const std::lock_guard lock(state_->mutex);
    state_->change(Json::parse(patch));
}

void MockSidecar::set_state(const std::string& state) {
    const std::lock_guard lock(state_->mutex);
    state_->set_state(state);
}

void MockSidecar::stream(const std::string& bytes) {
    const std::lock_guard lock(state_->mutex);
    state_->scripted = true;
    state_->stream(bytes);
}

void MockSidecar::answer(const std::string& path, int status, const std::string& body) {
    const std::lock_guard lock(state_->mutex);
    state_->answers[path] = {status, body};
    if (status == 0) state_->answers.erase(path);
}

void MockSidecar::lose_replies(const std::string& path) {
    const std::lock_guard lock(state_->mutex);
    state_->losing = path;
}

void MockSidecar::replay(const std::string& transcript_file) {
    const std::lock_guard lock(state_->mutex);
    state_->transcript = Json::parse(std::ifstream(transcript_file))["exchanges"];
    state_->record = parse(state_->play(state_->transcript[0]).body);
}

void MockSidecar::play(const std::string& path) {
    const std::lock_guard lock(state_->mutex);
    for (const Json& exchange : state_->transcript) {
        if (exchange["path"] == path) state_->play(exchange);
    }
}

std::vector<MockSidecar::Request> MockSidecar::requests() const {
    const std::lock_guard lock(state_->mutex);
    return state_->requests;
}

std::size_t MockSidecar::count(const std::string& path) const {
    const std::lock_guard lock(state_->mutex);
    return std::count_if(state_->requests.begin(), state_->requests.end(),
                         [&](const Request& request) { return request.path == path; });
}

std::size_t MockSidecar::errors() const {
    const std::lock_guard lock(state_->mutex);
    return state_->errors;
}

std::string MockSidecar::at(const std::string& pointer) const {
    const std::lock_guard lock(state_->mutex);
    return json_at(state_->record.dump(), pointer);
}

Page fetch(const Address& address, const std::string& path, const std::string& method) {
    httplib::Client client("http://" + address.to_string());
    client.set_read_timeout(60s);
    const httplib::Result result = client.send({.method = method, .path = path});
    if (!result) return {};
    return {result->status, result->get_header_value("Content-Type"), result->body};
}

std::string json_at(const std::string& json, const std::string& pointer) {
    const Json root = parse(json);
    const Json::json_pointer place(pointer);
    if (root.is_discarded()) return "not JSON";
    if (!root.contains(place)) return "missing";
    return root[place].is_string() ? root[place].get<std::string>() : root[place].dump();
}

}  // namespace ft::test
