#include "data/folder.hpp"
#include "data/loading.hpp"
#include "data/table.hpp"
#include "data/text.hpp"
#include "limits/limits.hpp"

namespace ft::limits_test {
namespace {

namespace data = detail::data;

std::string times(std::int64_t count, const std::function<std::string(int)>& piece) {
    std::string all;
    repeat(count, [&](int i) { all += piece(i); });
    return all;
}

std::string times(std::int64_t count, const std::string& piece) {
    return times(count, [&](int) { return piece; });
}

std::string errors_in(const std::string& name, const std::string& text) {
    return test::lines_of(load_rules_from_text(text, name).errors);
}

/// For a file that is wrong in other ways too.
std::string only(const std::string& wanted, const std::string& errors) {
    return errors.find(wanted) != std::string::npos ? wanted : "";
}

std::string first_error(const data::Findings& findings) {
    return findings.failed() ? findings.errors().front().message : "";
}

TEST(FileLimits, Sizes) {
    at_most(32 << 20, "at most 32 MiB", [](std::size_t size) {
        const std::string start = "tags = ['A']\n#";
        return errors_in("rules.toml", start + std::string(size - start.size(), ' '));
    });
    const test::Scratch folder;
    at_most(256 << 20, "the limit is 256 MiB", [&](std::size_t size) {
        std::filesystem::resize_file(folder.write("large.csv", ""), size);
        data::Findings findings;
        data::read_bytes(folder.path / "large.csv", findings);
        return first_error(findings);
    });
}

TEST(FileLimits, Nesting) {
    at_most(64, "nested more than 64", [](int depth) {
        const std::string text = "a = " + times(depth, "[") + times(depth, "]");
        return only("nested more than 64", errors_in("rules.toml", text));
    });
    at_most(64, "limit of 64 levels", [](int depth) {
        const std::string value = times(depth - 2, "[") + times(depth - 2, "]");
        return errors_in("tags.json", R"([{"Tag": "A", "More": )" + value + "}]");
    });
    at_most(64, "limit of 64 levels", [](int depth) {
        return errors_in("Tags.ini",
                         "[/Script/GameplayTags.GameplayTagsSettings]\n"
                         "+GameplayTagList=(Tag=\"A\",More=" +
                             times(depth - 1, "(") + times(depth, ")"));
    });
    at_most(64, "limit of 64 files", [](int files) {
        const test::Scratch folder;
        repeat(files, [&](int i) {
            folder.write(numbered("", i) + ".toml", i + 1 < files
                                                        ? fmt::format("import = ['{}.toml']", i + 1)
                                                        : "tags = ['A']");
        });
        return test::lines_of(load_rules({folder.path / "0.toml"}).errors);
    });
}

TEST(FileLimits, Tables) {
    at_most(16'384, "limit of 16384 columns", [](int columns) {
        const std::string keys = times(columns - 1, [](int i) { return numbered(",", i); });
        return errors_in("curves.csv", "---" + keys + "\nRow" + keys);
    });
    at_most(16'384, "limit of 16384 members", [](int members) {
        const auto member = [](int i) { return fmt::format(", \"{}\": 1", i); };
        return errors_in("curves.json", R"([{"Name": "Row")" + times(members - 1, member) + "}]");
    });
    at_most(16'384, "limit of 16384 members", [](int members) {
        const auto member = [](int i) { return fmt::format(",M{}=1", i); };
        return errors_in("Tags.ini",
                         "[/Script/GameplayTags.GameplayTagsSettings]\n"
                         "+GameplayTagList=(Tag=\"A\"" +
                             times(members - 1, member) + ")");
    });
    at_most(20'000'000, "or 20000000 cells", [](int cells) {
        data::Table table;
        data::Findings findings;
        const data::Row full{std::vector<data::Cell>(10'000)};
        repeat(cells / 10'000, [&](int) {
            table.add(full, findings);
            table.rows.clear();  // Only the count matters.
        });
        table.add({std::vector<data::Cell>(cells % 10'000)}, findings);
        return first_error(findings);
    });
    // One more is often read too, since the reader looks a row past the header.
    expect_edge(100, 102, "refused", [](int titles) {
        const LoadedRules loaded = test::load(times(titles, "A title\n") + "---,1,2\nRow,3,4\n");
        return loaded.ok() ? unless(test::summary_of(loaded) == "Row[1:3 2:4]", "misread")
                           : "refused";
    });
}

TEST(FileLimits, EntriesInAFolder) {
    const test::Scratch folder;
    at_most(5, "limit of 5 entries", [&](int entries) {
        repeat(entries - 1, [&](int i) { folder.write(numbered("Data/", i), ""); });
        data::Findings findings;
        data::candidates_in(folder.path, findings, 5);
        return first_error(findings);
    });
}

TEST(FileLimits, ErrorsThatAreReported) {
    at_most(1000, "the rest are left out", [](int errors) {
        const auto row = [](int i) { return numbered("Row", i) + ",x\n"; };
        return only("the rest are left out",
                    errors_in("curves.csv", "---,1\n" + times(errors, row)));
    });
    at_most(20, "the last is left out", [](int errors) {
        const std::string all = errors_in("rules.toml", times(errors, "a = = 1\n"));
        return unless(all.find(numbered("\n", errors) + ":") != std::string::npos,
                      "the last is left out");
    });
}

TEST(FileLimits, Times) {
    at_most(365 * 86'400, "to a year", [](int seconds) {
        return errors_in("rules.toml", fmt::format("effects.E.duration = '{}s'", seconds));
    });
}

TEST(FileLimits, Scenarios) {
    const auto with = [](const std::string& settings, int players = 0, int others = 1) {
        return errors_in("scenario.toml",
                         "[scenario]\n" + settings + "\n[actors]\n" + times(players, [](int i) {
                             return numbered("p", i) + " = { player = true }\n";
                         }) + times(others, [](int i) { return numbered("a", i) + " = {}\n"; }));
    };
    between(1, 1000, "tick_rate", [&](int rate) { return with(numbered("tick_rate = ", rate)); });
    at_most(7200, "length", [&](int time) { return with(fmt::format("length = '{}s'", time)); });
    for (const char* delay : {"rtt", "jitter"}) {
        at_most(2000, "at most 2s",
                [&](int time) { return with(fmt::format("link.{} = '{}ms'", delay, time)); });
    }
    at_most(64, "64 players", [&](int players) { return with("", players); });
    at_most(1000, "at most 1000 actors", [&](int actors) { return with("", 0, actors); });
}

}  // namespace
}  // namespace ft::limits_test
