// The real programs, along the manual's path from matchmaker to client.

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdlib>

#include "fleet/rig.hpp"
#include "foretick/platform/keys.hpp"

namespace ft::test {
namespace {

using Words = std::vector<std::string>;

/// A program with only the given environment. Its output goes to the scratch file `name`.
class Process {
public:
    Process(const Scratch& scratch, const std::string& name, Words words, Words variables = {},
            const std::string& input = "/dev/null") {
        posix_spawn_file_actions_t files{};
        posix_spawn_file_actions_init(&files);
        posix_spawn_file_actions_addopen(&files, 0, input.c_str(), O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&files, 1, scratch.path(name).c_str(),
                                         O_WRONLY | O_CREAT | O_TRUNC, 0600);
        posix_spawn_file_actions_adddup2(&files, 1, 2);
        const int error = posix_spawn(&id_, words[0].c_str(), &files, nullptr,
                                      pointers_to(words).data(), pointers_to(variables).data());
        posix_spawn_file_actions_destroy(&files);
        if (error != 0) detail::panic("cannot start " + words[0]);
    }

    ~Process() {
        if (status()) return;
        signal(SIGKILL);
        waitpid(id_, nullptr, 0);
    }

    void signal(int number) const { kill(id_, number); }

    /// Nothing while it runs, and -1 if a signal ended it.
    std::optional<int> status() {
        int how = 0;
        if (!status_ && waitpid(id_, &how, WNOHANG) == id_)
            status_ = WIFEXITED(how) ? WEXITSTATUS(how) : -1;
        return status_;
    }

private:
    static std::vector<char*> pointers_to(Words& words) {
        std::vector<char*> pointers(words.size() + 1);
        for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
        return pointers;
    }

    pid_t id_ = 0;
    std::optional<int> status_;
};

class FleetPrograms : public testing::Test {
protected:
    static std::string program(const char* name) {
        return FORETICK_PROGRAMS "/" + std::string(name);
    }

    bool wait_until(const std::function<bool()>& done) {
        return eventually([&] {
            if (bound.port != 0) node.forward_to(bound);
            return done();
        });
    }

    std::optional<int> status_of(Process& process) {
        wait_until([&] { return process.status().has_value(); });
        return process.status();
    }

    /// Its output is then in the file `out`.
    std::optional<int> foretick(Words words) {
        words.insert(words.begin(), program("foretick"));
        Process process(scratch, "out", words);
        return status_of(process);
    }

    /// Waits for a whole line of the file that has `text`, and gives it.
    std::string line_with(const std::string& file, const std::string& text) {
        std::string line = "no such line";
        wait_until([&] {
            const std::string all = '\n' + scratch.read(file);
            const std::size_t end = all.find('\n', all.find(text));
            if (end == std::string::npos) return false;
            const std::size_t start = all.rfind('\n', end - 1) + 1;
            line = all.substr(start, end - start);
            return true;
        });
        return line;
    }

    void start_server(const std::string& drain_timeout) {
        ASSERT_EQ(foretick({"keygen", key_file}), 0);
        sidecar.change(node.as_patch());
        sidecar.start();
        server.emplace(scratch, "log",
                       Words{program("fleet"), "--listen", "127.0.0.1:0", "--metrics", "0"},
                       Words{fmt::format("AGONES_SDK_HTTP_PORT={}", sidecar.port()),
                             "FORETICK_KEY_FILE=" + key_file, "FORETICK_LOG_FORMAT=json",
                             "FORETICK_DRAIN_TIMEOUT=" + drain_timeout});
        const std::string listening = line_with("log", "listening");
        bound = Address::parse(json_at(listening, "/address")).value();
        metrics = Address::parse(json_at(listening, "/metrics")).value();
        ASSERT_TRUE(wait_until([&] { return sidecar.at("/status/state") == "Ready"; }));
    }

    void match_a_player(const std::string& distance, const std::string& name) {
        sidecar.change(fmt::format(
            R"({{"status": {{"state": "Allocated"}}, "object_meta": {{"labels": {{"distance": "{}"}}}}}})",
            distance));
        const std::string address =
            sidecar.at("/status/address") + ':' + sidecar.at("/status/ports/0/port");
        ASSERT_EQ(foretick({"token", "--key-file", key_file, "--server", address, "--client-id",
                            "42", "--user-data", name}),
                  0);
        const std::string token = scratch.write("token", scratch.read("out"));
        client.emplace(scratch, "client", Words{program("fleet-client")}, Words{}, token);
        ASSERT_EQ(json_at(line_with("log", "player_joined"), "/client_id"), "42");
    }

    Scratch scratch;
    std::string key_file = scratch.path("race.key");
    MockSidecar sidecar;
    NodePort node;
    Address bound;
    Address metrics;
    std::optional<Process> server;
    std::optional<Process> client;
};

TEST_F(FleetPrograms, AMatchGoesFromAllocationToTokenToClientToShutdown) {
    ASSERT_NO_FATAL_FAILURE(start_server("60"));
    ASSERT_NO_FATAL_FAILURE(match_a_player("5", "Zoë \"\n"));
    EXPECT_EQ(json_at(line_with("log", "race_won"), "/name"), "Zoë \"\n");
    ASSERT_TRUE(wait_until([&] { return sidecar.at("/status/state") == "Shutdown"; }));
    server->signal(SIGTERM);
    EXPECT_EQ(status_of(*server), 0);
    EXPECT_EQ(status_of(*client), 0) << scratch.read("client");
    EXPECT_EQ(sidecar.errors(), 0);

    const std::string log = scratch.read("log");
    for (std::size_t at = 0; at < log.size(); at = log.find('\n', at) + 1)
        ASSERT_THAT(json_at(log.substr(at, log.find('\n', at) - at), "/time"), HasSubstr("Z"))
            << log;
    EXPECT_THAT(log, Not(HasSubstr(scratch.read("race.key").substr(0, 12))));
    EXPECT_THAT(log, Not(HasSubstr(scratch.read("token").substr(0, 12))));
}

TEST_F(FleetPrograms, SigtermWaitsForThePlayer) {
    ASSERT_NO_FATAL_FAILURE(start_server("3600"));
    ASSERT_NO_FATAL_FAILURE(match_a_player("100000", "Ann"));
    server->signal(SIGTERM);
    EXPECT_EQ(json_at(line_with("log", "draining"), "/players"), "1");
    const std::size_t pings = sidecar.count("/health");
    ASSERT_TRUE(wait_until([&] { return sidecar.count("/health") > pings; }));
    EXPECT_FALSE(server->status());
    EXPECT_EQ(sidecar.count("/shutdown"), 0);
    client->signal(SIGINT);
    EXPECT_EQ(status_of(*server), 0);
    EXPECT_EQ(sidecar.at("/status/state"), "Shutdown");
}

TEST_F(FleetPrograms, KeygenWritesAPrivateFileAndReplacesNoneUnasked) {
    using std::filesystem::perms;
    const auto mode = [&] { return std::filesystem::status(key_file).permissions(); };
    ASSERT_EQ(foretick({"keygen", key_file}), 0);
    EXPECT_EQ(scratch.read("out"), "");
    EXPECT_THAT(scratch.read("race.key"), testing::MatchesRegex("[A-Za-z0-9+/]{43}=\n"));
    EXPECT_EQ(mode(), perms::owner_read | perms::owner_write);
    const Key first = read_key_file(key_file).value();

    EXPECT_EQ(foretick({"keygen", key_file}), 2);
    EXPECT_THAT(scratch.read("out"), HasSubstr("--overwrite"));
    EXPECT_EQ(read_key_file(key_file).value(), first);

    std::filesystem::permissions(key_file, perms::all);
    EXPECT_EQ(foretick({"keygen", key_file, "--overwrite"}), 0);
    EXPECT_NE(read_key_file(key_file).value(), first);
    EXPECT_EQ(mode(), perms::owner_read | perms::owner_write);
    EXPECT_EQ(foretick({"keygen", scratch.path("no/folder")}), 2);
}

TEST_F(FleetPrograms, TokenChecksItsFlags) {
    ASSERT_EQ(foretick({"keygen", key_file}), 0);
    const auto token = [&](const std::string& id, Words words) {
        words.insert(words.begin(), {"token", "--key-file", key_file, "--server",
                                     node.address().to_string(), "--client-id", id});
        const bool made = foretick(words) == 0 && parse_token(scratch.read("out"));
        return made ? "made" : scratch.read("out");
    };
    EXPECT_EQ(token("18446744073709551615", {"--lifetime", "86400", "--timeout", "5s"}), "made");
    EXPECT_THAT(token("18446744073709551616", {}), HasSubstr("--client-id"));
    EXPECT_THAT(token("-1", {}), HasSubstr("--client-id"));
    EXPECT_THAT(token("1", {"--lifetime", "86401"}), HasSubstr("lifetime"));
    EXPECT_THAT(token("1", {"--lifetime", "0"}), HasSubstr("lifetime"));
    EXPECT_EQ(token("1", {"--user-data", std::string(256, 'x')}), "made");
    EXPECT_THAT(token("1", {"--user-data", std::string(257, 'x')}), HasSubstr("257 bytes"));
    ASSERT_EQ(token("1", {"--protocol-id", "0x0201"}), "made");
    const ConnectToken made = parse_token(scratch.read("out")).value();
    EXPECT_THAT(std::vector(&made[13], &made[16]), testing::ElementsAre(1, 2, 0));
}

TEST_F(FleetPrograms, PrometheusAcceptsAndScrapesTheMetrics) {
    const char* const folder = std::getenv("FORETICK_PROMETHEUS");
    if (folder == nullptr) GTEST_SKIP() << "FORETICK_PROMETHEUS is not set: see ./dev prometheus";
    const std::string tools = folder;
    ASSERT_NO_FATAL_FAILURE(start_server("0"));
    ASSERT_NO_FATAL_FAILURE(match_a_player("100000", "Ann"));
    const auto promtool = [&](const std::string& page) {
        Process check(scratch, "out", {tools + "/promtool", "check", "metrics"}, {},
                      scratch.write("page", page));
        return status_of(check);
    };
    const std::string page = fetch(metrics, "/metrics").body;
    ASSERT_THAT(page, HasSubstr("foretick_players"));
    EXPECT_EQ(promtool(page), 0) << scratch.read("out");
    EXPECT_NE(promtool(page + "# TYPE planted counter\nplanted 1\n"), 0);

    const std::string config = scratch.write(
        "config", fmt::format("scrape_configs: [{{job_name: race, scrape_interval: 1s, "
                              "static_configs: [{{targets: ['{}']}}]}}]",
                              metrics.to_string()));
    const Process prometheus(
        scratch, "prometheus",
        {tools + "/prometheus", "--config.file=" + config, "--web.listen-address=127.0.0.1:0",
         "--storage.tsdb.path=" + scratch.path("data"), "--log.format=json"});
    const Address api =
        Address::parse(json_at(line_with("prometheus", "Listening on"), "/address")).value();
    for (const std::string query :
         {"up==1", "foretick_players==1", "foretick_allocated==1",
          "rate(foretick_sent_bytes_total[1m])>0",
          "histogram_quantile(0.5,rate(foretick_tick_duration_seconds_bucket[1m]))>0"}) {
        EXPECT_TRUE(wait_until([&] {
            const std::string answer = fetch(api, "/api/v1/query?query=" + query).body;
            return json_at(answer, "/data/result/0/metric/job") == "race";
        })) << query;
    }
}

}  // namespace
}  // namespace ft::test
