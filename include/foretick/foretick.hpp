#pragma once

// All that a game needs.

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "foretick/abilities/describe.hpp"
#include "foretick/core/random.hpp"
#include "foretick/core/version.hpp"
#include "foretick/movement/mover.hpp"
#include "foretick/movement/solid_world.hpp"
#include "foretick/platform/environment.hpp"
#include "foretick/platform/keys.hpp"
#include "foretick/platform/run.hpp"
#include "foretick/platform/udp.hpp"
#include "foretick/prediction/rewind.hpp"
#include "foretick/session/client.hpp"
#include "foretick/session/game.hpp"
#include "foretick/session/server.hpp"
#include "foretick/session/test_bed.hpp"
#include "foretick/world/concealment.hpp"
#include "foretick/world/field_text.hpp"
#include "foretick/world/pose.hpp"
