#pragma once

#include <imgui.h>

#include <cstdint>

namespace arena {

namespace colour {

constexpr ImU32 rgb(std::uint32_t hex) {
    return IM_COL32(hex >> 16, (hex >> 8) & 0xff, hex & 0xff, 0xff);
}

inline constexpr ImU32 night = rgb(0x0a0d16);
inline constexpr ImU32 floor = rgb(0x121829);
inline constexpr ImU32 panel = rgb(0x10141f);
inline constexpr ImU32 well = rgb(0x1d2436);
inline constexpr ImU32 wall = rgb(0x28324f);
inline constexpr ImU32 edge = rgb(0x52659c);
inline constexpr ImU32 text = rgb(0xe8ecf6);
inline constexpr ImU32 dim = rgb(0x8792ad);
inline constexpr ImU32 you = rgb(0x2ee6d6);
inline constexpr ImU32 health = rgb(0x5bdc7f);
inline constexpr ImU32 mana = rgb(0x579bff);
inline constexpr ImU32 gold = rgb(0xffd257);
inline constexpr ImU32 fire = rgb(0xff8a3d);
inline constexpr ImU32 danger = rgb(0xff5470);
inline constexpr ImU32 magic = rgb(0xc084fc);

ImU32 of_seat(std::uint32_t seat);

}  // namespace colour

/// With its opacity multiplied by a share from 0 to 1.
ImU32 fade(ImU32 colour, double share);
ImU32 mix(ImU32 from, ImU32 to, double share);

enum class Font : std::uint8_t { body, small, bold, title };

ImFont* font(Font which);

/// Sets up the current ImGui context, with a font of the system's if it has one that is known.
void load_style();

}  // namespace arena
