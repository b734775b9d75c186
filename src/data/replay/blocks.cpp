#include "data/replay/blocks.hpp"

#include <fmt/core.h>
#include <zstd.h>

#include "core/signature.hpp"
#include "data/replay/cursor.hpp"
#include "transport/byte_cursor.hpp"

namespace ft::detail::replay {
namespace {

constexpr int compression_level = 6;

std::uint32_t header_sum(Bytes header, std::uint32_t chain) {
    std::array<std::uint8_t, BlockHeader::size> covered{};
    transport::ByteWriter(covered).number(chain).bytes(
        header.first(BlockHeader::size - sizeof chain));
    return checksum(covered);
}

}  // namespace

std::uint32_t checksum(Bytes bytes) { return hash_text(as_text(bytes)); }

void BlockHeader::write(std::span<std::uint8_t> out, std::uint32_t& chain) const {
    transport::ByteWriter writer(out);
    writer.number(kind).number(ticks).number(plain_bytes).number(packed_bytes).number(packed_sum);
    chain = header_sum(out, chain);
    writer.number(chain);
}

std::optional<BlockHeader> BlockHeader::read(Bytes bytes, std::uint32_t& chain) {
    transport::ByteReader in(bytes);
    const auto word = [&] { return in.number<std::uint32_t>(); };
    const BlockHeader header{in.number<BlockKind>(), word(), word(), word(), word()};
    chain = header_sum(bytes, chain);
    return word() == chain ? std::optional(header) : std::nullopt;
}

// In one call, zstd needs no window of its own, whatever the frame asks for.
bool unpack(Bytes packed, std::span<std::uint8_t> plain) {
    return ZSTD_decompress(plain.data(), plain.size(), packed.data(), packed.size()) ==
           plain.size();
}

BlockWriter::BlockWriter(Sink sink)
    : sink_(std::move(sink)), compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx) {}

Result<> BlockWriter::write(BlockKind kind, std::uint32_t ticks, Bytes plain) {
    if (plain.size() > max_block_bytes) {
        return failure(ErrorCode::over_limit,
                       fmt::format("a replay's block would hold {} bytes; the limit is {}",
                                   plain.size(), max_block_bytes));
    }
    if (++blocks_ > max_blocks)
        return failure(ErrorCode::over_limit, fmt::format("a replay holds {} blocks", max_blocks));
    if (!compressor_) return failure(ErrorCode::system, "there is no memory to compress a replay");

    const std::size_t header_at = bytes_ == 0 ? preamble_bytes : 0;
    const std::size_t packed_at = header_at + BlockHeader::size;
    out_.resize(packed_at + ZSTD_compressBound(plain.size()));
    const std::size_t size =
        ZSTD_compressCCtx(compressor_.get(), &out_[packed_at], out_.size() - packed_at,
                          plain.data(), plain.size(), compression_level);
    if (ZSTD_isError(size) != 0) {
        return failure(ErrorCode::system,
                       fmt::format("cannot compress a replay: {}", ZSTD_getErrorName(size)));
    }
    out_.resize(packed_at + size);
    if (bytes_ == 0) transport::ByteWriter(out_).bytes(signature_bytes).number(replay_version);
    const BlockHeader header{kind, ticks, static_cast<std::uint32_t>(plain.size()),
                             static_cast<std::uint32_t>(size),
                             checksum(Bytes(out_).subspan(packed_at))};
    header.write(std::span(out_).subspan(header_at), chain_);
    return sink_(out_).map([&] { bytes_ += out_.size(); });
}

}  // namespace ft::detail::replay
