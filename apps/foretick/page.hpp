#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace command {

/// A user's text for a page, or for a quoted attribute in one.
std::string escaped(std::string_view text);

/// One self-contained HTML page, without scripts. All arguments but `markup` are plain text.
class Page {
public:
    struct Fact {
        std::string name;
        std::string value;
    };
    using Row = std::vector<std::string>;

    Page(std::string title, std::string_view subtitle);

    void facts(const std::vector<Fact>& facts);
    void heading(std::string_view text);
    void note(std::string_view text);
    void warning(std::string_view text);
    void table(const Row& headings, const std::vector<Row>& rows);
    void add(std::string_view markup) { body_ += markup; }

    [[nodiscard]] std::string html() const;

private:
    std::string title_;
    std::string body_;
};

}  // namespace command
