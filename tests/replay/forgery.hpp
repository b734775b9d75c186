#pragma once

#include "data/replay/archive.hpp"
#include "data/replay/scene.hpp"
#include "replay/reel.hpp"

namespace reel {

using namespace ft::detail::replay;

/// A replay taken apart, so that any contents can be given right checksums.
struct Forgery {
    struct Part {
        BlockKind kind;
        std::uint32_t ticks;
        FileBytes plain;
    };

    static Forgery of(const FileBytes& bytes) {
        Forgery forgery;
        const std::shared_ptr<Archive> archive = sure(Archive::open(bytes));
        for (const Block& block : archive->blocks) {
            Part& part = forgery.blocks.emplace_back(Part{block.kind, block.ticks});
            EXPECT_EQ(error_of(archive->read(block, part.plain)), "");
        }
        return forgery;
    }

    [[nodiscard]] FileBytes bytes() const {
        FileBytes all;
        BlockWriter writer([&](ft::Bytes more) {
            append(all, more);
            return ft::Result<>{};
        });
        for (const Part& part : blocks)
            EXPECT_EQ(error_of(writer.write(part.kind, part.ticks, part.plain)), "");
        return all;
    }

    std::vector<Part> blocks;
};

}  // namespace reel
