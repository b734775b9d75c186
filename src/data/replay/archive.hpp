#pragma once

#include <fstream>
#include <memory>
#include <string>
#include <vector>

#include "data/replay/blocks.hpp"
#include "data/replay/schema.hpp"
#include "foretick/data/replay_file.hpp"

namespace ft::detail::replay {

struct Block : BlockHeader {
    std::uint32_t ticks_before = 0;
    std::uint64_t offset = 0;  ///< Of its header.
};

/// An open replay: its schema, and where its whole blocks are. It holds none of them in memory.
class Archive {
public:
    static Result<std::shared_ptr<Archive>> open(const std::filesystem::path& file);
    static Result<std::shared_ptr<Archive>> open(Buffer bytes);

    Result<> read(const Block& block, Buffer& plain);

    /// A message that starts with the file's name.
    [[nodiscard]] tl::unexpected<Error> refuse(ErrorCode code, std::string_view what) const;
    [[nodiscard]] tl::unexpected<Error> damaged(std::uint64_t offset, std::string_view what) const;

    ReplayInfo info;
    Schema schema;
    Opening opening;
    std::vector<Block> blocks;

private:
    Result<> load();
    Result<> read_preamble();
    Result<> find_blocks();
    [[nodiscard]] Result<> check(const Block& block) const;
    Result<> read_packed(const Block& block);
    Result<> read_description();
    Result<> fetch(std::uint64_t offset, std::size_t size);
    bool only_zeros_from(std::uint64_t offset);

    std::string name_ = "the replay";
    std::ifstream file_;
    Buffer memory_;  // In place of a file.
    Buffer fetched_;
};

}  // namespace ft::detail::replay
