#pragma once

#include <algorithm>

#include "foretick/core/time.hpp"

namespace ft::transport {

/// Measures a peer's silence. One gap between looks counts for at most a quarter of the timeout, so
/// a process that was frozen reads what is waiting, and hears anew, before it blames the peer.
class Silence {
public:
    Silence(Duration timeout, Time now) : timeout_(timeout), looked_(now) {}

    void broken(Time now) {
        length_ = {};
        looked_ = now;
    }

    [[nodiscard]] bool too_long(Time now) {
        length_ += std::min(now - looked_, timeout_ / 4);
        looked_ = now;
        return length_ >= timeout_;
    }

private:
    Duration timeout_;
    Duration length_{};
    Time looked_;
};

}  // namespace ft::transport
