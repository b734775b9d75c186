#include "abilities/runtime.hpp"

namespace ft {

using namespace detail::abilities;

namespace {

/// False after noting that there is none.
bool has_function(Setup& setup, const auto& function) {
    if (!function) setup.mistakes.emplace_back("the ability system was given an empty function");
    return static_cast<bool>(function);
}

template <class Function>
void enrol(Setup& setup, Registry<Function>& registry, const std::string& kind,
           const std::string& name, std::function<Function> function) {
    if (!has_function(setup, function)) return;
    if (registry.names.find(name)) {
        setup.mistakes.push_back("the " + kind + " " + in_quotes(name) + " is described twice");
        return;
    }
    registry.names.add(name);
    registry.functions.push_back(std::move(function));
}

template <class Function>
void add(Setup& setup, Hooks<Function>& hooks, std::string subject,
         std::function<Function> function) {
    if (has_function(setup, function)) hooks.push_back({std::move(subject), std::move(function)});
}

template <class Function>
void add(Setup& setup, std::vector<std::function<Function>>& all,
         std::function<Function> function) {
    if (has_function(setup, function)) all.push_back(std::move(function));
}

}  // namespace

AbilitySetup& AbilitySetup::rules(Rules rules) {
    setup_->rules.add(std::move(rules));
    return *this;
}

AbilitySetup& AbilitySetup::options(const AbilityOptions& options) {
    setup_->options = options;
    return *this;
}

AbilitySetup& AbilitySetup::magnitude(const std::string& name,
                                      std::function<double(const Calculation&)> function) {
    enrol(*setup_, setup_->magnitudes, "magnitude", name, std::move(function));
    return *this;
}

AbilitySetup& AbilitySetup::execution(const std::string& name,
                                      std::function<void(Execution&)> function) {
    enrol(*setup_, setup_->executions, "execution", name, std::move(function));
    return *this;
}

AbilitySetup& AbilitySetup::audience(const std::string& name,
                                     std::function<bool(Actor, Actor, Player)> sees) {
    enrol(*setup_, setup_->audiences, "audience", name, std::move(sees));
    return *this;
}

AbilitySetup& AbilitySetup::before_change(std::string attribute,
                                          std::function<double(const Calculation&, double)> hook) {
    add(*setup_, setup_->before_change, std::move(attribute), std::move(hook));
    return *this;
}

AbilitySetup& AbilitySetup::after_change(std::string attribute,
                                         std::function<void(const AttributeChange&)> hook) {
    add(*setup_, setup_->after_change, std::move(attribute), std::move(hook));
    return *this;
}

AbilitySetup& AbilitySetup::after_tag(std::string tag, std::function<void(const TagChange&)> hook) {
    add(*setup_, setup_->after_tag, std::move(tag), std::move(hook));
    return *this;
}

AbilitySetup& AbilitySetup::after_effect(std::function<void(const EffectChange&)> hook) {
    add(*setup_, setup_->after_effect, std::move(hook));
    return *this;
}

AbilitySetup& AbilitySetup::on_attribute(std::string attribute,
                                         std::function<void(const AttributeChange&)> listener) {
    add(*setup_, setup_->on_attribute, std::move(attribute), std::move(listener));
    return *this;
}

AbilitySetup& AbilitySetup::on_tag(std::string tag,
                                   std::function<void(const TagChange&)> listener) {
    add(*setup_, setup_->on_tag, std::move(tag), std::move(listener));
    return *this;
}

AbilitySetup& AbilitySetup::on_cue(std::string tag, std::function<void(const Cue&)> handler) {
    add(*setup_, setup_->on_cue, std::move(tag), std::move(handler));
    return *this;
}

AbilitySetup& AbilitySetup::on_montage(std::function<void(const MontageChange&)> listener) {
    add(*setup_, setup_->on_montage, std::move(listener));
    return *this;
}

AbilitySetup& AbilitySetup::on_ability(std::function<void(const AbilityChange&)> listener) {
    add(*setup_, setup_->on_ability, std::move(listener));
    return *this;
}

}  // namespace ft
