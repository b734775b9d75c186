#pragma once

// Dear ImGui panels for a running game. Link `foretick::imgui`, and call them within your frame.

namespace ft {

class Actor;
class Client;
class Server;
class World;
struct History;

namespace panels {

/// All the panels as tabs, in a window of their own. It turns on `keep_history`. Given `open`, the
/// window has a button that sets it to false, and nothing is drawn or turned on while it is false.
void window(Client& client, bool* open = nullptr);
void window(Server& server, bool* open = nullptr);

// The rest fill the current window. What is selected is kept by ImGui, under the current id.

/// The contents of `window`. A server's are of all its players, or of the one that is chosen.
void tabs(Client& client);
void tabs(Server& server);

/// Round trip, loss, lead, traffic and corrections over time.
void graphs(const History& history);
/// Where the bits went, by class and field and by message.
void bandwidth(const History& history);
/// Keys and rollbacks, as bars over the last seconds and as a list with verdicts and causes.
void timeline(const History& history);

/// A list of actors to choose from, and `actor` for the chosen one. It suits a replay's world too.
void actors(const World& world);
void actors(const Server& server);

/// Its roles, owner, fields, tags, attributes, effects and abilities.
void actor(const Actor& actor);
/// The same, and why each player has it or not.
void actor(const Actor& actor, const Server& server);

}  // namespace panels
}  // namespace ft
