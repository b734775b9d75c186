#include "abilities/compile.hpp"

#include <fmt/format.h>

#include <cmath>
#include <tuple>

namespace ft {
namespace detail::abilities {
namespace {

std::string place_of(const Where& where) {
    return where.file ? fmt::format("{}:{}", *where.file, where.line) : "C++";
}

/// Numbers the rules of one kind, and drops those that cannot have a number.
template <class Rule>
void declare(std::vector<Rule>& rules, auto& names, Linker& linker, std::string_view kind,
             std::size_t limit = max_rules, std::size_t built_in = 0) {
    std::vector<Rule> kept;
    linker.enter("", {});
    for (Rule& rule : rules) {
        const Name& name = rule.name;
        if (!linker.check_spelling(name, kind)) continue;
        if (const auto first = names.find(name.text)) {
            linker.error(name.where,
                         fmt::format("the {} {} is defined already, in {}", kind,
                                     in_quotes(name.text), place_of(kept[*first].name.where)));
        } else if (kept.size() == built_in + limit) {
            linker.error(name.where,
                         fmt::format("the limit is {} of this kind of rule, and this {} is past it",
                                     limit, kind));
            break;
        } else {
            rule.name.id = names.add(name.text);
            kept.push_back(std::move(rule));
        }
    }
    rules = std::move(kept);
}

/// A step that gives a montage's length need not declare it.
void add_inline_montages(Rules& rules) {
    NameTable known;
    for (const MontageRule& montage : rules.montages) known.add(montage.name.text);
    for (const AbilityRule& ability : rules.abilities) {
        for (const StepRule& step : ability.steps) {
            if (step.kind != StepRule::Kind::montage || !step.length || known.find(step.name.text))
                continue;
            known.add(step.name.text);
            const bool plain = step.length->constant() && step.length->post > 0;
            rules.montages.push_back({step.name, plain ? step.length->post : 1});
        }
    }
}

void check_curve(Linker& linker, const CurveRule& curve) {
    const auto finite = [](const CurveRule::Point& point) {
        return std::isfinite(point.key) && std::isfinite(point.value);
    };
    linker.enter("curve", curve.name);
    linker.require(!curve.points.empty(), "it has no points");
    linker.require(std::ranges::all_of(curve.points, finite), "a point is not a finite number");
    linker.require(std::ranges::adjacent_find(curve.points, std::greater_equal{},
                                              &CurveRule::Point::key) == curve.points.end(),
                   "each key must be above the one before it");
}

void sort_by_place(std::vector<Diagnostic>& diagnostics) {
    std::ranges::stable_sort(diagnostics, {}, [](const Diagnostic& each) {
        return std::tuple(each.where.file ? std::string_view(*each.where.file) : "",
                          each.where.line);
    });
}

/// One id on the way down from where a search began.
struct Visit {
    Id id;
    Names needs;
    std::size_t next = 0;
};

std::string cycle_text(const NameTable& names, const std::vector<Visit>& path, Id first) {
    constexpr std::ptrdiff_t most_named = 8;
    std::string text;
    const auto start = std::ranges::find(path, first, &Visit::id);
    for (auto visit = start; visit != path.end() && visit - start <= most_named; ++visit)
        text += (visit - start < most_named ? in_quotes(names[visit->id]) : "...") + " -> ";
    return text + in_quotes(names[first]);
}

}  // namespace

std::vector<Id> order_by_needs(const NameTable& names, Linker& linker, std::string_view what,
                               const std::function<Names(Id)>& needs) {
    enum class Mark : std::uint8_t { unseen, on_path, placed };
    std::vector<Mark> marks(names.size());
    std::vector<Id> order;
    std::vector<Visit> path;
    const auto descend = [&](Id id) {
        if (marks[id] != Mark::unseen) return;
        marks[id] = Mark::on_path;
        path.push_back({id, needs(id)});
    };
    linker.enter("", {});
    for (std::size_t root = 0; root < marks.size(); ++root) {
        for (descend(static_cast<Id>(root)); !path.empty();) {
            Visit& visit = path.back();
            if (visit.next == visit.needs.size()) {
                marks[order.emplace_back(visit.id)] = Mark::placed;
                path.pop_back();
                continue;
            }
            const Name& needed = visit.needs[visit.next++];
            const std::optional<Id> id = names.find(needed.text);
            if (id && marks[*id] == Mark::on_path)
                linker.error(needed.where,
                             fmt::format("{}: {}", what, cycle_text(names, path, *id)));
            if (id) descend(*id);
        }
    }
    return order;
}

void link_audience(Rulebook& book, Linker& linker, Name& audience) {
    if (!audience || !linker.check_spelling(audience, "audience")) return;
    if (!book.audiences.find(audience.text) && book.audiences.size() == max_audiences)
        return linker.error(audience.where,
                            fmt::format("the limit is {} audiences", max_audiences));
    audience.id = book.audiences.add(audience.text);
    if (audience.id >= audience::first_custom) book.audience_code.push_back(audience);
}

bool Rulebook::any_under(const Names& held, const Names& ancestors) const {
    return std::ranges::any_of(held, [&](const Name& tag) {
        return std::ranges::any_of(
            ancestors, [&](const Name& ancestor) { return is_under(tag.id, ancestor.id); });
    });
}

Rulebook compile(Rules rules, std::vector<Diagnostic>& diagnostics) {
    Rulebook book;
    Linker linker(book, diagnostics);
    for (const char* name :
         {"everyone", "owner", "group", "instigator", "instigator_group", "nobody"})
        book.audiences.add(name);
    rules.effects.insert(rules.effects.begin(),
                         EffectRule{.name = "(granted modifiers)", .duration = forever});
    add_inline_montages(rules);
    declare(rules.curves, book.curves.names, linker, "curve", max_curves);
    declare(rules.attributes, book.attributes.names, linker, "attribute");
    declare(rules.effects, book.effects.names, linker, "effect", max_rules, /*built_in=*/1);
    declare(rules.abilities, book.abilities.names, linker, "ability");
    declare(rules.montages, book.montages.names, linker, "montage");

    compile_tags(book, linker, rules);
    for (const CurveRule& curve : rules.curves) check_curve(linker, curve);
    book.curves.entries = std::move(rules.curves);
    compile_attributes(book, linker, std::move(rules.attributes));
    compile_effects(book, linker, std::move(rules.effects));
    compile_montages(book, linker, std::move(rules.montages));
    compile_abilities(book, linker, std::move(rules.abilities));
    book.magnitude_code = std::move(linker.code_used);
    sort_by_place(diagnostics);
    return book;
}

}  // namespace detail::abilities

std::vector<Diagnostic> check(const Rules& rules) {
    std::vector<Diagnostic> diagnostics;
    detail::abilities::compile(rules, diagnostics);
    return diagnostics;
}

}  // namespace ft
