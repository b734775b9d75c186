#include "sim_page.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace command {

void SimPage::listen(ft::ScenarioOptions& options) {
    options.timeline = [this, also = options.timeline](const ft::TimelineEntry& entry) {
        lanes_.add(entry);
        if (also) also(entry);
    };
    options.attributes = [this](const ft::AttributeSample& sample) { add(sample); };
    options.messages = [this](const ft::ScenarioMessage& message) {
        using enum ft::ScenarioMessage::Kind;
        lanes_.add(message);
        requests_ += message.kind == request;
        rejections_ += message.kind == rejection;
        corrections_ += message.kind == correction;
    };
}

void SimPage::add(const ft::AttributeSample& sample) {
    const auto colour =
        static_cast<std::size_t>(std::ranges::find(views_, sample.view) - views_.begin());
    if (colour > Lanes::max_clients) return;
    if (colour == views_.size()) views_.emplace_back(sample.view);
    Course& course = courses_[fmt::format("{} of {}", sample.attribute, sample.actor)][colour];
    if (course.changes.empty())
        course = {colour == 0 ? "server" : "client of " + views_[colour], {}, colour};
    extend(course, {ft::to_seconds(sample.at), sample.value});
}

void SimPage::add_plots(Page& page, double seconds) const {
    std::size_t plots = 0;
    for (const auto& [title, by_view] : courses_) {
        const auto changes = [](const auto& each) { return each.second.changes.size() > 1; };
        if (std::ranges::none_of(by_view, changes) || ++plots > max_plots) continue;
        std::vector<Course> courses;
        for (const auto& [colour, course] : by_view) courses.push_back(course);
        page.add(time_plot(title, courses, seconds));
    }
    if (plots == 0) page.note("No attribute changed.");
    if (plots > max_plots)
        page.warning(
            fmt::format("{} more attributes changed, and are left out.", plots - max_plots));
}

std::string SimPage::html(std::string_view name, const ft::ScenarioResult& result) const {
    const double seconds = ft::to_seconds(result.length);
    Page page(std::string(name), "A scenario, as a server and its clients played it.");
    page.facts(
        {{"Expectations held", fmt::format("{} of {}", result.expectations - result.failures.size(),
                                           result.expectations)},
         {"Length", fmt::format("{:g} s", seconds)},
         {"Requests", fmt::to_string(requests_)},
         {"Rejections", fmt::to_string(rejections_)},
         {"Corrections", fmt::to_string(corrections_)}});
    for (const ft::FailedExpectation& failure : result.failures) page.warning(failure.text());
    for (const ft::Diagnostic& warning : result.warnings) page.note(warning.text());

    page.heading("Attributes");
    add_plots(page, seconds);

    page.heading("Timeline");
    page.note(
        "Times are ticks, which a client reaches before the server does. So a request that is on "
        "time goes straight across, and an answer takes a whole round trip.");
    for (const std::string& sentence : lanes_.omissions()) page.warning(sentence);
    page.add(lanes_.figure());
    return page.html();
}

}  // namespace command
