#pragma once

#include <atomic>
#include <thread>

#include <foretick/foretick.hpp>

/// Sends junk and connection requests to a server of this process, from a thread, while it lives.
class Flood {
public:
    static ft::Result<std::unique_ptr<Flood>> start(const ft::Server& server, double rate);
    Flood(const Flood&) = delete;
    Flood& operator=(const Flood&) = delete;
    ~Flood();

    [[nodiscard]] std::uint64_t sent() const { return sent_; }

private:
    struct Host;

    Flood(const ft::Address& server, std::vector<Host> hosts, double rate);
    void run(double rate);

    ft::Address server_;
    std::vector<Host> hosts_;
    std::atomic<std::uint64_t> sent_ = 0;
    std::atomic<bool> stopping_ = false;
    std::thread thread_;
};
