#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/coding.hpp"
#include "data/replay/format.hpp"

struct ZSTD_CCtx_s;

// A replay's outer form: a preamble, then blocks that are each compressed and checksummed.

namespace ft::detail::replay {

inline constexpr std::size_t preamble_bytes = signature_bytes.size() + sizeof replay_version;

std::uint32_t checksum(Bytes bytes);

struct BlockHeader {
    static constexpr std::size_t size = 21;

    BlockKind kind = BlockKind::schema;
    std::uint32_t ticks = 0;  ///< How many the file holds, up to and with this block.
    std::uint32_t plain_bytes = 0;
    std::uint32_t packed_bytes = 0;
    std::uint32_t packed_sum = 0;

    // `chain` is the checksum of the header before, and becomes this one's. So a block that was
    // moved or removed shows too.
    void write(std::span<std::uint8_t> out, std::uint32_t& chain) const;
    static std::optional<BlockHeader> read(Bytes bytes, std::uint32_t& chain);
};

/// False unless `packed` holds exactly as many bytes as `plain` has.
bool unpack(Bytes packed, std::span<std::uint8_t> plain);

/// Hands a sink one whole block at a time.
class BlockWriter {
public:
    using Sink = std::function<Result<>(Bytes)>;

    explicit BlockWriter(Sink sink);

    Result<> write(BlockKind kind, std::uint32_t ticks, Bytes plain);
    /// Lets go of the sink, which closes its file.
    void close() { sink_ = nullptr; }

    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

private:
    Sink sink_;
    std::shared_ptr<ZSTD_CCtx_s> compressor_;
    Buffer out_;
    std::uint64_t bytes_ = 0;
    std::size_t blocks_ = 0;
    std::uint32_t chain_ = replay_version;
};

}  // namespace ft::detail::replay
