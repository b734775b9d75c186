#include "data/replay/archive.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>

#include "transport/byte_cursor.hpp"

namespace ft::detail::replay {
namespace {

/// More than zstd makes of the largest block that it cannot compress.
constexpr std::size_t max_packed_bytes = max_block_bytes + max_block_bytes / 128;

bool may_follow(const std::vector<Block>& earlier, const Block& block) {
    const bool adds_ticks = block.kind == BlockKind::ticks;
    if (adds_ticks ? block.ticks <= block.ticks_before : block.ticks != block.ticks_before)
        return false;
    if (earlier.empty()) return block.kind == BlockKind::schema;
    if (block.kind == BlockKind::end) return true;
    if (earlier.size() == 1) return block.kind == BlockKind::opening;
    return adds_ticks ||
           (block.kind == BlockKind::checkpoint && earlier.back().kind == BlockKind::ticks);
}

}  // namespace

Result<std::shared_ptr<Archive>> Archive::open(const std::filesystem::path& file) {
    auto archive = std::make_shared<Archive>();
    archive->name_ = file.string();
    std::error_code error;
    if (!is_regular_file(file, error) && !error)
        return archive->refuse(ErrorCode::bad_argument, "is not a regular file");
    if (!error) archive->info.bytes = file_size(file, error);
    if (error) return archive->refuse(ErrorCode::system, "cannot be read: " + error.message());
    archive->file_.open(file, std::ios::binary);
    if (!archive->file_) return archive->refuse(ErrorCode::system, "cannot be opened for reading");
    return archive->load().map([&] { return archive; });
}

Result<std::shared_ptr<Archive>> Archive::open(Buffer bytes) {
    auto archive = std::make_shared<Archive>();
    archive->info.bytes = bytes.size();
    archive->memory_ = std::move(bytes);
    return archive->load().map([&] { return archive; });
}

tl::unexpected<Error> Archive::refuse(ErrorCode code, std::string_view what) const {
    return failure(code, fmt::format("{} {}", name_, what));
}

tl::unexpected<Error> Archive::damaged(std::uint64_t offset, std::string_view what) const {
    return refuse(ErrorCode::malformed,
                  fmt::format("is damaged: the block at byte {} {}", offset, what));
}

Result<> Archive::load() {
    return read_preamble().and_then([&] { return find_blocks(); }).and_then([&] {
        return read_description();
    });
}

Result<> Archive::fetch(std::uint64_t offset, std::size_t size) {
    fetched_.resize(size);
    if (!file_.is_open()) {
        std::copy_n(memory_.begin() + static_cast<std::ptrdiff_t>(offset), size, fetched_.begin());
        return {};
    }
    file_.clear();
    file_.seekg(static_cast<std::streamoff>(offset));
    if (file_.read(reinterpret_cast<char*>(fetched_.data()), static_cast<std::streamsize>(size)))
        return {};
    return refuse(ErrorCode::system, fmt::format("cannot be read at byte {}", offset));
}

Result<> Archive::read_preamble() {
    if (info.bytes == 0) return refuse(ErrorCode::malformed, "is empty, and so no replay");
    const auto size = static_cast<std::size_t>(std::min<std::uint64_t>(info.bytes, preamble_bytes));
    if (Result<> fetched = fetch(0, size); !fetched) return fetched;
    const std::size_t marked = std::min(size, signature_bytes.size());
    if (!std::ranges::equal(Bytes(fetched_).first(marked), Bytes(signature_bytes).first(marked))) {
        const bool mangled = as_text(fetched_).find("FTR") != std::string_view::npos;
        return refuse(ErrorCode::malformed,
                      mangled ? "is not a Foretick replay, or was damaged by being copied as text"
                              : "is not a Foretick replay");
    }
    if (size < preamble_bytes) return {};

    info.version = transport::ByteReader(Bytes(fetched_).subspan(marked)).number<std::uint32_t>();
    if (info.version == 0) return refuse(ErrorCode::malformed, "is damaged: its version is 0");
    if (info.version <= replay_version) return {};
    return refuse(ErrorCode::not_allowed,
                  fmt::format("is a replay of version {}, newer than the {} that this build reads",
                              info.version, replay_version));
}

Result<> Archive::find_blocks() {
    std::uint32_t chain = info.version;
    info.cut_short = true;
    for (std::uint64_t at = preamble_bytes; at + BlockHeader::size <= info.bytes;) {
        if (Result<> fetched = fetch(at, BlockHeader::size); !fetched) return fetched;
        const std::optional<BlockHeader> header = BlockHeader::read(fetched_, chain);
        // After a power cut, a file may have its new length but not its last bytes.
        if (!header) return only_zeros_from(at) ? Result<>{} : damaged(at, "fails its checksum");
        const Block block{*header, blocks.empty() ? 0 : blocks.back().ticks, at};
        if (Result<> possible = check(block); !possible) return possible;
        at += BlockHeader::size + block.packed_bytes;
        if (at > info.bytes) break;
        if (Result<> intact = read_packed(block); !intact) return intact;
        blocks.push_back(block);
        if (block.kind != BlockKind::end) continue;
        info.cut_short = false;
        return at == info.bytes ? Result<>{} : damaged(block.offset, "ends it, yet more follows");
    }
    return {};
}

Result<> Archive::check(const Block& block) const {
    if (block.plain_bytes > max_block_bytes || block.packed_bytes > max_packed_bytes) {
        return damaged(block.offset,
                       fmt::format("claims more than the limit of {} MiB", max_block_bytes >> 20));
    }
    if (blocks.size() == max_blocks)
        return damaged(block.offset, fmt::format("is past the limit of {} blocks", max_blocks));
    return may_follow(blocks, block) ? Result<>{} : damaged(block.offset, "is out of place");
}

bool Archive::only_zeros_from(std::uint64_t offset) {
    constexpr std::uint64_t chunk = 65'536;
    for (; offset < info.bytes; offset += chunk) {
        if (!fetch(offset, static_cast<std::size_t>(std::min(chunk, info.bytes - offset))) ||
            std::ranges::any_of(fetched_, [](std::uint8_t byte) { return byte != 0; }))
            return false;
    }
    return true;
}

Result<> Archive::read_packed(const Block& block) {
    return fetch(block.offset + BlockHeader::size, block.packed_bytes).and_then([&]() -> Result<> {
        if (checksum(fetched_) == block.packed_sum) return {};
        return damaged(block.offset, "fails its checksum");
    });
}

// The checksum is checked again, since the file may have been replaced while it was open.
Result<> Archive::read(const Block& block, Buffer& plain) {
    return read_packed(block).and_then([&]() -> Result<> {
        plain.resize(block.plain_bytes);
        if (unpack(fetched_, plain)) return {};
        return damaged(block.offset, "does not unpack to its stated size");
    });
}

Result<> Archive::read_description() {
    if (blocks.empty())
        return refuse(ErrorCode::malformed, "is cut short before the end of its first block");
    Buffer plain;
    if (Result<> unpacked = read(blocks.front(), plain); !unpacked) return unpacked;
    std::optional<Schema> described = read_schema(plain);
    if (!described) return damaged(blocks.front().offset, "holds an impossible schema");
    schema = std::move(*described);
    if (blocks.back().ticks > max_length.count() * schema.tick_rate)
        return damaged(blocks.back().offset, "is past the limit of 7 days");

    if (blocks.size() > 1 && blocks[1].kind == BlockKind::opening) {
        if (Result<> unpacked = read(blocks[1], plain); !unpacked) return unpacked;
        std::optional<Opening> opened = Opening::read(plain);
        if (!opened) return damaged(blocks[1].offset, "holds an impossible opening");
        opening = std::move(*opened);
    }
    info.game = schema.game;
    info.tick_rate = schema.tick_rate;
    info.player = opening.player;
    info.first_tick = opening.first_tick;
    info.ticks = blocks.back().ticks;
    return {};
}

}  // namespace ft::detail::replay
