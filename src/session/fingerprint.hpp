#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "foretick/core/bits.hpp"
#include "world/catalog.hpp"

namespace ft::detail {

/// All that a client and its server must agree on, piece by piece.
class Fingerprint {
public:
    explicit Fingerprint(const Catalog& catalog);

    [[nodiscard]] std::uint32_t hash() const;

    /// The pieces, for a client whose hash differs.
    void write(BitWriter& out) const;

    /// Names the first difference from what a server wrote.
    [[nodiscard]] std::string difference(BitReader& in) const;

private:
    struct Piece {
        std::string name;
        std::uint32_t layout;
    };

    void add(std::string name, const std::string& layout);
    void add_class(const ClassLayout& layout);
    void add_messages(const std::string& kind, const Messages& messages);
    void add_level(const Catalog& catalog, const LevelInfo& level);

    std::vector<Piece> pieces_;
};

}  // namespace ft::detail
