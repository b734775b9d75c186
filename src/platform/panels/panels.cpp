#include "foretick/platform/panels.hpp"

#include <map>

#include "foretick/session/client.hpp"
#include "foretick/session/server.hpp"
#include "platform/panels/widgets.hpp"

// The panels that choose what the others show.

namespace ft::panels {

using namespace widgets;

namespace {

/// The first that is predicted here, or else owned by anybody, or else the first of all.
Actor most_interesting(const World& world) {
    Actor best;
    int best_rank = -1;
    for (const Actor actor : world.actors()) {
        const int rank = (actor.role() == Role::autonomous_proxy ? 4 : 0) +
                         (actor.owner() != PlayerId::none ? 2 : 0) + (actor.location() ? 1 : 0);
        if (rank <= best_rank) continue;
        best = actor;
        best_rank = rank;
    }
    return best;
}

/// Changes `chosen` if another is clicked.
void list_class(const std::vector<ActorId>& ids, ActorId& chosen) {
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(ids.size()));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const ActorId id = ids[static_cast<std::size_t>(i)];
            if (selectable(i, fmt::format("{}.{}", id.index, id.generation), id == chosen))
                chosen = id;
        }
    }
}

void list_actors(const World& world, ActorId& chosen) {
    constexpr std::size_t most_unfolded = 12;
    std::map<std::string_view, std::vector<ActorId>> classes;
    for (const Actor actor : world.actors()) classes[actor.class_name()].push_back(actor.id());
    for (const auto& [name, ids] : classes) {
        const bool open =
            tree_node(name, ids.size() <= most_unfolded ? ImGuiTreeNodeFlags_DefaultOpen : 0);
        ImGui::SameLine();
        text(fmt::to_string(ids.size()), colour::grey);
        if (!open) continue;
        list_class(ids, chosen);
        ImGui::TreePop();
    }
}

void browse(const World& world, const auto& inspect) {
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const ImGuiID index = ImGui::GetID("chosen index");
    const ImGuiID generation = ImGui::GetID("chosen generation");
    ActorId clicked{static_cast<std::uint32_t>(storage.GetInt(index)),
                    static_cast<std::uint32_t>(storage.GetInt(generation))};
    const Actor shown = world.find(clicked) ? world.find(clicked) : most_interesting(world);

    ActorId chosen = shown.id();
    if (ImGui::BeginChild("list", {ImGui::GetFontSize() * 11, 0}, true)) list_actors(world, chosen);
    ImGui::EndChild();
    if (chosen != shown.id()) clicked = chosen;
    storage.SetInt(index, static_cast<int>(clicked.index));
    storage.SetInt(generation, static_cast<int>(clicked.generation));

    ImGui::SameLine();
    if (ImGui::BeginChild("actor")) inspect(shown);
    ImGui::EndChild();
}

/// An empty handle for all of them.
Player choose_player(const World& world) {
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const ImGuiID key = ImGui::GetID("chosen player");
    const auto title = [](Player player) {
        return player ? fmt::format("Player {}", static_cast<unsigned>(player.id()))
                      : std::string("All players");
    };
    Player chosen = world.find(static_cast<PlayerId>(storage.GetInt(key)));
    ImGui::SetNextItemWidth(ImGui::GetFontSize() * 11);
    if (ImGui::BeginCombo("##player", title(chosen).c_str())) {
        std::vector<Player> players = world.players();
        players.insert(players.begin(), Player{});
        for (const Player player : players) {
            if (player.local()) continue;
            if (ImGui::Selectable(title(player).c_str(), player == chosen)) chosen = player;
        }
        ImGui::EndCombo();
    }
    storage.SetInt(key, static_cast<int>(chosen.id()));
    return chosen;
}

void tab(const char* title, const auto& contents) {
    if (!ImGui::BeginTabItem(title)) return;
    contents();
    ImGui::EndTabItem();
}

void tab_bar(const auto& history, const auto& actors_of) {
    if (!ImGui::BeginTabBar("panels")) return;
    tab("Graphs", [&] { graphs(history()); });
    tab("Bandwidth", [&] { bandwidth(history()); });
    tab("Timeline", [&] { timeline(history()); });
    tab("Actors", [&] { actors(actors_of); });
    ImGui::EndTabBar();
}

void in_window(const char* title, bool* open, auto& machine) {
    if (open != nullptr && !*open) return;
    const float em = ImGui::GetFontSize();
    ImGui::SetNextWindowSize({48 * em, 40 * em}, ImGuiCond_FirstUseEver);
    if (ImGui::Begin(title, open)) tabs(machine);
    ImGui::End();
}

}  // namespace

void actors(const World& world) {
    browse(world, [](const Actor& chosen) { actor(chosen); });
}

void actors(const Server& server) {
    browse(server.world(), [&](const Actor& chosen) { actor(chosen, server); });
}

void tabs(Client& client) {
    client.keep_history(true);
    tab_bar([&] { return client.history(); }, client.world());
}

void tabs(Server& server) {
    server.keep_history(true);
    const Player player = choose_player(server.world());
    tab_bar([&] { return player ? server.history(player) : server.history(); }, server);
}

void window(Client& client, bool* open) { in_window("Foretick client", open, client); }
void window(Server& server, bool* open) { in_window("Foretick server", open, server); }

}  // namespace ft::panels
