// An input is a byte of options, and then one of Unreal's files.

#include <algorithm>
#include <string>

#include "files.hpp"

namespace ft::fuzz {
namespace {

constexpr std::string_view tag_list = R"ini(; A comment
[/Script/GameplayTags.GameplayTagsSettings]
!GameplayTagList=ClearArray
+GameplayTagList=(Tag="State.Größe",DevComment="A \"quote\", (and more)")
.GameplayTagList=(Tag=A.B)
-GameplayTagList=(Tag=A.B)
+GameplayTagRedirects=(OldTagName="Old",NewTagName="State.Größe")
+GameplayTagTableList=/Game/Tags.Tags
+RestrictedConfigFiles=(RestrictedConfigName="More.ini",Owners=("a","b"))
[/Script/GameplayTags.RestrictedGameplayTagsList]
RestrictedGameplayTagList=(bAllowNonRestrictedChildren=False,Tag="C")
)ini";

/// Each has `|` for its separator and `~` for its decimal mark.
constexpr std::array<std::string_view, 5> tables{
    "Damage by level\n\n---|1|5|10\nOrc.Set.Health|\"6~25\"|(9)|1E+03\n\"A \"\"b\"\"\"|1 "
    "234|-2|3\n",
    "---|Value\nPrice|\"1'234~5\"\nTax|2\n",
    "---|BaseValue|Min Value|max_value|bCanStack\nSet.Health|\"100~50\"|0|150|False\n",
    "|Tag|DevComment\n0|State.Burning|\"two\nlines\"\n1|Cue.Fire|\n",
    "sep=|\nName|2|1|Notes\nRow|3|4|some text\n"};

constexpr std::array<std::string_view, 3> json_tables{
    R"([{"Name": "Orc.Set.Health", "1": 6, "2.5": "9"}, {"Name": "\u00e9", "0": -1e3}])",
    "// A comment\n[{\"Name\": \"Set.Health\", \"BaseValue\": 1, \"MinValue\": 0, \"MaxValue\": 2, "
    "\"More\": [null, {\"a\": true}]}]",
    R"([{"Name": "0", "Tag": "State.Burning", "DevComment": ""}])"};

std::string as_csv(std::string_view table, char separator, char mark) {
    std::string text(table);
    std::ranges::replace(text, '|', separator);
    std::ranges::replace(text, '~', mark);
    return text;
}

/// As UTF-16 or UTF-32, with a mark and Windows' line ends. It takes each byte for a character.
std::string widened(std::string_view text, std::size_t width, bool big_endian) {
    std::string wide;
    const auto put = [&](std::uint32_t code) {
        for (std::size_t i = 0; i < width; ++i)
            wide += static_cast<char>(code >> 8 * (big_endian ? width - 1 - i : i));
    };
    put(0xfeff);
    for (const char each : text) {
        if (each == '\n') put('\r');
        put(static_cast<unsigned char>(each));
    }
    return wide;
}

std::vector<Blob> unreal_seeds() {
    std::vector<std::string> files{std::string(tag_list),
                                   "\xef\xbb\xbf---,1\rA,2\r",
                                   "---,1\nGr\xf6\xdf\x80,2\n",
                                   widened(tag_list, 2, false),
                                   widened(json_tables[0], 2, true),
                                   widened(as_csv(tables[1], '\t', '.'), 4, false)};
    files.insert(files.end(), json_tables.begin(), json_tables.end());
    for (const std::string_view table : tables) {
        files.push_back(as_csv(table, ',', '.'));
        files.push_back(as_csv(table, ';', ','));
    }
    std::vector<Blob> seeds;
    for (const std::string& file : files) {
        Blob& seed = seeds.emplace_back(1, 0);
        seed.insert(seed.end(), file.begin(), file.end());
    }
    return seeds;
}

bool read_unreal_file(Bytes input) {
    if (input.empty()) return false;
    const unsigned choice = input.front();
    const ImportOptions options{.interpolation = static_cast<Interpolation>(choice % 3),
                                .enforce_bounds = (choice & 16U) != 0,
                                .decimal = static_cast<DecimalMark>(choice / 3 % 3),
                                .defaults_group = (choice & 32U) != 0 ? "Orc" : "",
                                .defaults_level = choice % 7 * 0.5,
                                .prefix = (choice & 64U) != 0 ? "Orc" : ""};
    const std::optional<LoadedRules> loaded = load_and_check(input.subspan(1), "file", options);
    return loaded && loaded->ok();
}

}  // namespace

Target unreal_target() { return {"unreal", read_unreal_file, unreal_seeds, 2048}; }

}  // namespace ft::fuzz
