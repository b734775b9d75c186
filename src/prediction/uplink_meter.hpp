#pragma once

#include <vector>

#include "prediction/uplink.hpp"
#include "replication/cost_table.hpp"

namespace ft::detail {

/// Counts the bits of a client's payloads, as `DownlinkMeter` does the server's. Any bytes are
/// safe.
class UplinkMeter {
public:
    UplinkMeter(const Catalog& catalog, CostTable& costs) : catalog_(catalog), costs_(costs) {}

    void count(Bytes payload);

    /// What one of the client's messages is for.
    [[nodiscard]] CostKey purpose(Bytes message) const;

private:
    const Catalog& catalog_;
    CostTable& costs_;
};

}  // namespace ft::detail
