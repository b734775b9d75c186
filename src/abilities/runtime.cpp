#include "abilities/runtime.hpp"

#include <fmt/format.h>

#include "abilities/linker.hpp"
#include "abilities/wire.hpp"

namespace ft::detail::abilities {
namespace {

constexpr std::size_t most_errors_named = 20;

/// The rule that an ability in C++ came with counts only if the rules have none of its name.
void add_default_rules(Setup& setup) {
    NameTable written;
    for (const AbilityRule& rule : setup.rules.abilities) written.add(rule.name.text);
    for (const AbilityCode& code : setup.abilities) {
        if (!written.find(code.rule.name.text)) setup.rules.abilities.push_back(code.rule);
    }
}

NameTable names_of_code(const Setup& setup, Linker& linker) {
    NameTable names;
    for (const AbilityCode& code : setup.abilities) {
        linker.enter("ability", code.rule.name);
        linker.require(!names.find(code.rule.name.text), "it is described twice in C++");
        linker.require(!code.steps.empty(), "it has no step");
        linker.limit(code.steps.size(), "steps");
        if (const Result<std::string> layout = struct_layout(code.members); !layout)
            linker.error({}, "its members" + layout.error().message);
        names.add(code.rule.name.text);
    }
    return names;
}

void bind_abilities(Runtime& runtime, Linker& linker) {
    const NameTable described = names_of_code(runtime.setup, linker);
    runtime.codes.clear();
    for (AbilityRule& rule : runtime.book.abilities.entries) {
        linker.enter("ability", rule.name);
        if (rule.code) linker.link(rule.code, described, "ability in C++ named");
        const std::optional<Id> code = described.find((rule.code ? rule.code : rule.name).text);
        linker.require(!code || rule.steps.empty(), "it has both steps and a description in C++");
        runtime.codes.push_back(code.value_or(no_id));
    }
}

void bind_code(Runtime& runtime, Linker& linker) {
    const Setup& setup = runtime.setup;
    Rulebook& book = runtime.book;
    linker.enter("", {});
    for (Name& name : book.magnitude_code)
        linker.link(name, setup.magnitudes.names, "magnitude in C++ named");
    for (Name& name : book.execution_code)
        linker.link(name, setup.executions.names, "execution in C++ named");
    NameTable audiences = setup.audiences.names;
    for (Id id = 0; id < audience::first_custom; ++id) audiences.add(book.audiences[id]);
    for (Name& name : book.audience_code) linker.link(name, audiences, "audience");
}

void bind_hooks(Runtime& runtime, Linker& linker) {
    Setup& setup = runtime.setup;
    const Rulebook& book = runtime.book;
    const auto bind = [&](auto& hooks, const NameTable& table, std::string_view kind) {
        for (auto& hook : hooks) {
            hook.subject.id = no_id;
            if (hook.subject || static_cast<void*>(&hooks) != &setup.on_cue)
                linker.link(hook.subject, table,
                            fmt::format("{} for a hook or listener named", kind));
        }
    };
    linker.enter("", {});
    bind(setup.before_change, book.attributes.names, "attribute");
    bind(setup.after_change, book.attributes.names, "attribute");
    bind(setup.on_attribute, book.attributes.names, "attribute");
    bind(setup.after_tag, book.tags.names, "tag");
    bind(setup.on_tag, book.tags.names, "tag");
    bind(setup.on_cue, book.tags.names, "tag");
}

void bind(Runtime& runtime, std::vector<Diagnostic>& diagnostics) {
    Linker linker(runtime.book, diagnostics);
    bind_abilities(runtime, linker);
    bind_code(runtime, linker);
    bind_hooks(runtime, linker);
}

}  // namespace

void make_rulebook(Runtime& runtime, std::vector<Diagnostic>& diagnostics) {
    for (const std::string& mistake : runtime.setup.mistakes)
        diagnostics.emplace_back().message = mistake;
    add_default_rules(runtime.setup);
    runtime.book = compile(runtime.setup.rules, diagnostics);
    bind(runtime, diagnostics);
}

Result<> prepare(Runtime& runtime) {
    std::vector<Diagnostic> errors;
    make_rulebook(runtime, errors);
    std::erase_if(errors, [](const Diagnostic& each) { return each.warning; });
    if (errors.empty()) return {};
    std::string text;
    for (const Diagnostic& error :
         std::span(errors).first(std::min(errors.size(), most_errors_named)))
        text += (text.empty() ? "" : " | ") + (error.where.file ? error.text() : error.message);
    if (errors.size() > most_errors_named)
        text += fmt::format(" | and {} more", errors.size() - most_errors_named);
    return failure(ErrorCode::bad_description, std::move(text));
}

std::string layout_of(const Runtime& runtime) {
    std::vector<std::string> layouts;
    for (const AbilityCode& code : runtime.setup.abilities) {
        if (code.rule.policy == AbilityPolicy::server_only) continue;
        std::string& layout = layouts.emplace_back(fold_case(code.rule.name.text));
        layout += struct_layout(code.members).value_or("");
        for (const AbilityCode::Step& step : code.steps) layout += " " + step.name;
    }
    std::ranges::sort(layouts);
    return fmt::to_string(fmt::join(layouts, ";"));
}

void write_join_data(const Runtime& runtime, BitWriter& out) {
    out.write_flag(runtime.setup.options.predict_on_others);
    write_rules(runtime.setup.rules, out);
}

void read_join_data(Runtime& runtime, BitReader& in) {
    runtime.setup.options.predict_on_others = in.read_flag();
    std::vector<Diagnostic> diagnostics;
    Rulebook book = compile(read_rules(in), diagnostics);
    if (!in.ok() || !std::ranges::all_of(diagnostics, &Diagnostic::warning)) return in.fail();
    runtime.book = std::move(book);
    // A client may lack the server's code, and listen for what these rules no longer have.
    bind(runtime, diagnostics);
}

template <class Number>
std::optional<Number> look_up(World& world, const BasicNameTable<Number>& table,
                              std::string_view kind, std::string_view name) {
    const std::optional<Number> id = table.find(name);
    if (id) return id;
    world.report({ErrorCode::bad_argument, fmt::format("there is no {} {}{}", kind, in_quotes(name),
                                                       suggestion(name, table.names()))});
    return std::nullopt;
}

template std::optional<Id> look_up(World&, const NameTable&, std::string_view, std::string_view);
template std::optional<std::uint32_t> look_up(World&, const CurveNames&, std::string_view,
                                              std::string_view);

}  // namespace ft::detail::abilities
