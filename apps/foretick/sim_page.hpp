#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "foretick/data/scenario.hpp"
#include "page.hpp"
#include "plot.hpp"
#include "sim_lanes.hpp"

namespace command {

/// Collects a scenario's run for `foretick sim --html`.
class SimPage {
public:
    static constexpr std::size_t max_plots = 24;

    /// Adds its listeners to those that `options` has. It must outlive the run.
    void listen(ft::ScenarioOptions& options);

    [[nodiscard]] std::string html(std::string_view name, const ft::ScenarioResult& result) const;

private:
    void add(const ft::AttributeSample& sample);
    void add_plots(Page& page, double seconds) const;

    Lanes lanes_;
    std::vector<std::string> views_{"server"};                      // A place here is a colour.
    std::map<std::string, std::map<std::size_t, Course>> courses_;  // By title, and by colour.
    std::size_t requests_ = 0;
    std::size_t rejections_ = 0;
    std::size_t corrections_ = 0;
};

}  // namespace command
