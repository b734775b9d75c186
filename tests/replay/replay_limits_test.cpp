#include "core/scalar.hpp"
#include "replay/forgery.hpp"

namespace reel {
namespace {

using testing::HasSubstr;

/// A schema and an opening, to which a test adds blocks with any header.
struct Opened {
    Opened() {
        ft::TestBed bed(ball_game());
        Reel reel(bed.world());
        bed.run_ticks(1);
        std::ignore = reel.file();
        start = Forgery::of(reel.bytes);
        start.blocks.resize(2);
        bytes = start.bytes();
        chain = ft::detail::load<std::uint32_t>(&bytes[reel.block_ends[0] + BlockHeader::size - 4]);
    }

    Opened& add(const BlockHeader& header, ft::Bytes packed = {}) {
        bytes.resize(bytes.size() + BlockHeader::size);
        header.write(std::span(bytes).last(BlockHeader::size), chain);
        append(bytes, packed);
        return *this;
    }

    /// What reading all of a file with this one tick says.
    [[nodiscard]] std::string error_with(FileBytes entries) const {
        Forgery forgery = start;
        forgery.blocks.push_back({BlockKind::ticks, 1, std::move(entries)});
        return error_of(sure(ft::ReplayFile::from_bytes(forgery.bytes())).summary());
    }

    [[nodiscard]] std::string error() const { return error_of(ft::ReplayFile::from_bytes(bytes)); }

    Forgery start;
    FileBytes bytes;
    std::uint32_t chain = 0;
};

BlockHeader empty_ticks(std::uint32_t ticks, std::uint32_t plain_bytes = 0) {
    return {BlockKind::ticks, ticks, plain_bytes, 0, checksum({})};
}

/// A schema whose one message nests records this deep, and has this many members at the bottom.
std::string schema_error(std::size_t depth, std::size_t members) {
    FileBytes schema{0, 1, 0, 1, 0};
    for (std::size_t level = 1; level < depth; ++level) {
        append(schema, FileBytes{1, 0});
        put_number(schema, level + 1 < depth ? 1 : members);
    }
    for (std::size_t i = 0; i < members; ++i) append(schema, FileBytes{1, 0, 0});
    schema.push_back(0);
    return error_of(ft::ReplayFile::from_bytes(Forgery{{{BlockKind::schema, 0, schema}}}.bytes()));
}

TEST(ReplayLimits, ABlockUnpacksTo32MiB) {
    constexpr std::uint32_t limit = 32 << 20;
    EXPECT_EQ(Opened().add(empty_ticks(1, limit)).error(), "");
    for (const std::uint32_t size : {limit + 1, ~std::uint32_t{0}}) {
        EXPECT_THAT(Opened().add(empty_ticks(1, size)).error(), HasSubstr("limit of 32 MiB"));
    }
    EXPECT_THAT(Opened().add({BlockKind::ticks, 1, 1, ~std::uint32_t{0}}).error(),
                HasSubstr("limit of 32 MiB"));

    BlockWriter writer([](ft::Bytes) { return ft::Result<>{}; });
    EXPECT_EQ(error_of(writer.write(BlockKind::ticks, 1, FileBytes(limit))), "");
    EXPECT_THAT(error_of(writer.write(BlockKind::ticks, 2, FileBytes(limit + 1))),
                HasSubstr("the limit is"));
}

TEST(ReplayLimits, ABombUnpacksNoFurtherThanItsHeaderSays) {
    // A zstd frame of no stated size, whose blocks each repeat one byte 128 Ki times: 4 GiB.
    FileBytes bomb{0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38};
    for (int left = 32'768; left > 0; --left)
        append(bomb, FileBytes{left == 1 ? std::uint8_t{3} : std::uint8_t{2}, 0x00, 0x10, 0x00});
    Opened opened;
    opened.add(
        {BlockKind::ticks, 1, 1 << 20, static_cast<std::uint32_t>(bomb.size()), checksum(bomb)},
        bomb);
    EXPECT_THAT(error_of(sure(ft::ReplayFile::from_bytes(opened.bytes)).summary()),
                HasSubstr("does not unpack to its stated size"));
}

TEST(ReplayLimits, OneTickTakes128MiB) {
    const auto spawns = [](std::size_t count) {
        FileBytes entries;
        put_entry(entries, Op::tick, 0);
        for (std::size_t slot = 0; slot < count; ++slot)
            put_entry(entries, Op::spawn, slot, {0, slot, 1});
        return entries;
    };
    const std::size_t most = (128 << 20) / (48 + 5 * 128);
    EXPECT_EQ(Opened().error_with(spawns(most)), "");
    EXPECT_THAT(Opened().error_with(spawns(most + 1)), HasSubstr("limit of 128 MiB for one tick"));
}

TEST(ReplayLimits, ItLastsSevenDays) {
    constexpr std::uint32_t week = 7 * 86'400 * 50;
    EXPECT_EQ(Opened().add(empty_ticks(week)).error(), "");
    EXPECT_THAT(Opened().add(empty_ticks(week + 1)).error(), HasSubstr("limit of 7 days"));
}

TEST(ReplayLimits, ItHasAMillionBlocks) {
    Opened opened;
    for (std::uint32_t ticks = 1; ticks <= (1 << 20) - 2; ++ticks) opened.add(empty_ticks(ticks));
    EXPECT_EQ(opened.error(), "");
    EXPECT_THAT(opened.add(empty_ticks(1 << 20)).error(), HasSubstr("limit of 1048576 blocks"));
}

TEST(ReplayLimits, ASchemaIsBoundedInDepthAndSize) {
    EXPECT_EQ(schema_error(32, 1), "");
    EXPECT_THAT(schema_error(33, 1), HasSubstr("impossible schema"));
    EXPECT_EQ(schema_error(2, 65'535), "");
    EXPECT_THAT(schema_error(2, 65'536), HasSubstr("impossible schema"));
}

TEST(ReplayLimits, ANameHas255Bytes) {
    const auto error_for = [](std::size_t size) {
        ft::TestBed bed(ball_game({.name = std::string(size, 'n')}));
        return error_of(
            ft::Recording::start(bed.world(), [](ft::Bytes) { return ft::Result<>{}; }));
    };
    EXPECT_EQ(error_for(255), "");
    EXPECT_THAT(error_for(256), HasSubstr("names of up to 255 bytes"));
}

TEST(ReplayLimits, ASummaryListsTenThousandCorrections) {
    Forgery forgery = Opened().start;
    FileBytes& entries = forgery.blocks.emplace_back(Forgery::Part{BlockKind::ticks, 1}).plain;
    put_entry(entries, Op::tick, 0);
    for (int i = 0; i < 10'001; ++i)
        put_entry(entries, Op::correction, 0, {7, 0, 0, 0, 0, 0, 0, 0});
    const ft::ReplaySummary summary =
        sure(sure(ft::ReplayFile::from_bytes(forgery.bytes())).summary());
    EXPECT_EQ(summary.correction_count, 10'001);
    EXPECT_EQ(summary.corrections.size(), 10'000);
}

}  // namespace
}  // namespace reel
