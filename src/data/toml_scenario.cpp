#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "data/toml_file.hpp"
#include "data/toml_values.hpp"
#include "foretick/data/scenario.hpp"

namespace ft::detail::data {
namespace {

constexpr int most_tick_rate = 1000;
constexpr double furthest_position = 30'000;

std::optional<Duration> read_delay(const Field& field) {
    const std::optional<double> seconds = read_seconds(field);
    if (!seconds) return std::nullopt;
    if (*seconds > to_seconds(max_scenario_round_trip)) field.must_be("at most 2s");
    return from_seconds(*seconds);
}

LinkChange read_link(const Field& field) {
    Keys keys(field, "a link");
    return {read_delay(keys["rtt"]), read_delay(keys["jitter"]), keys["loss"].number(0, 1)};
}

std::optional<glm::dvec3> read_place(const Field& field) {
    if (!field) return std::nullopt;
    const std::vector<Field> parts = field.items();
    const auto part = [&](std::size_t i) {
        return parts[i].number(-furthest_position, furthest_position).value_or(0);
    };
    if (parts.size() == 3) return glm::dvec3{part(0), part(1), part(2)};
    field.must_be("three numbers, as in [1, 2, 0]");
    return glm::dvec3{0};
}

std::optional<Magnitude> read_constant(const Field& field) { return field.number().value_or(0); }

Part read_part(const Field& entry) {
    Keys keys(entry, "an actor");
    Part part{entry.key()};
    keys["player"].into(part.is_player);
    keys["abilities"].into(part.abilities);
    keys["level"].into(part.level);
    part.attributes = read_amounts(keys["attributes"], read_constant);
    keys["tags"].into(part.tags);
    part.group = static_cast<Group>(
        keys["group"].integer(1, std::numeric_limits<std::uint32_t>::max()).value_or(0));
    part.position = read_place(keys["position"]);
    keys["class"].into(part.class_name);
    keys["replication"].into(part.mode, {"full", "mixed", "minimal"});
    return part;
}

/// Nothing if it is wrong.
std::optional<Name> read_topic(const Field& field, Subject subject, const Where& where) {
    if (subject == Subject::only_true) field.must_be_true();
    if (subject == Subject::only_true || subject == Subject::link) return Name("", where);
    const Name name = field.name();
    return name ? std::optional(Name(name.text, where)) : std::nullopt;
}

std::optional<Name> read_word(const Field& field, std::span<const std::string_view> words,
                              const Where& where) {
    const std::optional<std::size_t> index = field.choice(words);
    if (!index) return std::nullopt;
    Name word{std::string{words[*index]}, where};
    word.id = static_cast<std::uint32_t>(*index);
    return word;
}

void read_options(Keys& keys, Action& action) {
    const auto takes = [&](std::string_view key) {
        return std::ranges::count(action.verb->options, key) != 0;
    };
    if (takes("by")) keys["by"].into(action.by_server, {"actor", "server"});
    if (takes("target")) keys["target"].into(action.targets);
    if (takes("place")) action.place = read_place(keys["place"]);
    if (takes("hit")) action.hit = read_place(keys["hit"]);
    if (takes("source")) keys["source"].into(action.source);
    if (takes("level")) keys["level"].into(action.level);
    if (takes("stacks")) action.stacks = keys["stacks"].integer(1, max_stacks);
    if (takes("magnitude")) keys["magnitude"].into(action.number);
    if (takes("value")) keys.need("value").into(action.number);
    if (takes("left")) action.left = from_seconds(read_seconds(keys.need("left")).value_or(0));
    if (takes("values")) action.values = read_amounts(keys["values"], read_constant);
    if (action.verb->subject == Subject::link) action.link = read_link(keys["link"]);
}

/// Times depend on the tick rate and the length, which it reads first.
class ScriptReader {
public:
    ScriptReader(const Field& settings, const Where& file) {
        Keys keys(settings, "a scenario");
        script.where = settings ? settings.where() : file;
        script.tick_rate = static_cast<int>(
            keys["tick_rate"].integer(1, most_tick_rate).value_or(script.tick_rate));
        script.seed = keys["seed"].integer(0, std::numeric_limits<std::int64_t>::max()).value_or(1);
        script.link = read_link(keys["link"]).applied_to({});
        length_ = read_moment(keys["length"]);
    }

    void read_action(const Field& field) {
        Keys keys(field, "a do");
        Action action{.actor = keys.need("actor").name()};
        action.at = read_moment(keys.need("at")).value_or(0);
        const Field every = keys["every"];
        const Field until = keys["until"];
        action.every = read_ticks(every).value_or(every ? 1 : 0);
        action.until = read_ticks(until);
        if (every && action.every == 0) every.must_be("at least a tick");
        if (until && !every) until.error("'until' needs 'every'");
        if (action.until && *action.until <= action.at) until.must_be("after 'at'");
        if (!length_)
            script.length = std::max(script.length, std::min(action.until.value_or(0), longest()));

        action.verb = keys.one_of(verbs());
        if (action.verb == nullptr) return;
        const auto subject =
            read_topic(keys[action.verb->key], action.verb->subject, field.where());
        read_options(keys, action);
        if (!subject || !action.actor) return;
        action.subject = *subject;
        script.actions.push_back(std::move(action));
    }

    void read_expectation(const Field& field) {
        Keys keys(field, "an expect");
        Expectation expected{.view = keys["view"].name()};
        expected.at = read_moment(keys.need("at")).value_or(0);
        expected.until = read_moment(keys["until"]).value_or(expected.at);
        if (expected.until < expected.at) keys["until"].must_be("no earlier than 'at'");
        if (abilities::same_name(expected.view.text, "server")) expected.view = {};
        const Field actor = keys["actor"];
        const Field is = keys["is"];
        const Field between = keys["between"];

        const Question* question = expected.question = keys.one_of(questions());
        if (question == nullptr) return;
        const bool is_optional = question->tally == Tally::corrections && expected.view;
        expected.actor = is_optional && !actor ? expected.view : keys.need("actor").name();
        const auto subject = question->words.empty()
                                 ? read_topic(keys[question->key], question->subject, field.where())
                                 : read_word(keys[question->key], question->words, field.where());
        if (is && between) between.error("an expect takes only one of is, between");
        between ? read_range(between, expected) : read_exact(keys.need("is"), expected);
        if (!subject || !expected.actor) return;
        expected.subject = *subject;
        script.expectations.push_back(std::move(expected));
    }

    Script script;

private:
    [[nodiscard]] Ticks longest() const {
        return max_scenario_length / std::chrono::seconds(1) * script.tick_rate;
    }

    [[nodiscard]] std::optional<Ticks> read_ticks(const Field& field) const {
        const std::optional<double> seconds = read_seconds(field);
        if (!seconds) return std::nullopt;
        constexpr double nanosecond = 1e-9;  // So that a half rounds up, whatever its last bit.
        return std::llround((*seconds + nanosecond) * script.tick_rate);
    }

    /// A scenario without a length lasts until the last of these.
    std::optional<Ticks> read_moment(const Field& field) {
        const std::optional<Ticks> ticks = read_ticks(field);
        if (ticks > length_.value_or(longest())) {
            field.must_be(length_ ? fmt::format("within the scenario's length of {:g}s",
                                                to_seconds(script.time_of(*length_)))
                                  : "at most two hours");
            return std::nullopt;
        }
        script.length = std::max(script.length, ticks.value_or(0));
        return ticks;
    }

    [[nodiscard]] double read_answer(const Field& field, Question::Answer answer) const {
        if (answer == Question::Answer::flag) return field.flag().value_or(false) ? 1 : 0;
        if (answer == Question::Answer::number) return field.number().value_or(0);
        if (field.is_word("infinite")) return forever;
        return static_cast<double>(read_ticks(field).value_or(0)) / script.tick_rate;
    }

    void read_exact(const Field& field, Expectation& expected) const {
        expected.low = expected.high = read_answer(field, expected.question->answer);
    }

    void read_range(const Field& field, Expectation& expected) const {
        const std::vector<Field> ends = field.items();
        if (expected.question->answer == Question::Answer::flag)
            return field.error("this is true or false, so it takes 'is' and not 'between'");
        if (ends.size() != 2) return field.must_be("two values, as in [low, high]");
        expected.low = read_answer(ends[0], expected.question->answer);
        expected.high = read_answer(ends[1], expected.question->answer);
        if (expected.low > expected.high) field.error("'between' must have its lower end first");
    }

    std::optional<Ticks> length_;
};

}  // namespace

std::optional<Script> read_script(Keys& keys, const Where& file) {
    const Field settings = keys["scenario"];
    const Field actors = keys["actors"];
    const Field actions = keys["do"];
    const Field expectations = keys["expect"];
    if (!settings && !actors && !actions && !expectations) return std::nullopt;
    ScriptReader reader(settings, file);
    for (const Field& entry : actors.entries()) reader.script.cast.push_back(read_part(entry));
    for (const Field& item : actions.items()) reader.read_action(item);
    for (const Field& item : expectations.items()) reader.read_expectation(item);
    return std::move(reader.script);
}

}  // namespace ft::detail::data
