#include "arena/window/style.hpp"

#include <algorithm>
#include <array>
#include <fstream>

namespace arena {
namespace {

struct Typeface {
    const char* regular;
    const char* bold;
    float scale;  // Typefaces differ in how much of their line the letters fill.
};

constexpr std::array<Typeface, 4> typefaces{{
    {"/usr/share/fonts/truetype/open-sans/OpenSans-Regular.ttf",
     "/usr/share/fonts/truetype/open-sans/OpenSans-Bold.ttf", 1},
    {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
     "/usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf", 0.8F},
    {"C:/Windows/Fonts/segoeui.ttf", "C:/Windows/Fonts/segoeuib.ttf", 1},
    {"/System/Library/Fonts/Supplemental/Arial.ttf",
     "/System/Library/Fonts/Supplemental/Arial Bold.ttf", 0.85F},
}};

/// Latin, Greek, Cyrillic and punctuation.
constexpr std::array<ImWchar, 7> letters{0x20, 0x17f, 0x370, 0x45f, 0x2010, 0x2026, 0};

const Typeface* installed_typeface() {
    for (const Typeface& face : typefaces) {
        if (std::ifstream(face.regular) && std::ifstream(face.bold)) return &face;
    }
    return nullptr;
}

/// In the order of `Font`.
void load_fonts(ImFontAtlas& atlas) {
    const Typeface* found = installed_typeface();
    const auto add = [&](float size, const char* Typeface::* weight) {
        ImFontConfig config;
        config.OversampleH = 1;
        config.PixelSnapH = true;
        if (found != nullptr) {
            atlas.AddFontFromFileTTF(found->*weight, size * found->scale, &config, letters.data());
        } else {
            config.SizePixels = size > 26 ? 26 : 13;  // The built-in one is sharp only at these.
            atlas.AddFontDefault(&config);
        }
    };
    add(18, &Typeface::regular);
    add(16, &Typeface::regular);
    add(18, &Typeface::bold);
    add(32, &Typeface::bold);
}

}  // namespace

ImU32 colour::of_seat(std::uint32_t seat) {
    constexpr std::array seats{rgb(0xf2a0c8), rgb(0xffb454), rgb(0xa3e05a), rgb(0xff6b81),
                               rgb(0xa78bfa), rgb(0x6cb6ff), rgb(0xf2e27a), rgb(0xc3cde0)};
    return seats[seat % seats.size()];
}

ImU32 fade(ImU32 colour, double share) {
    const auto alpha =
        static_cast<ImU32>((colour >> IM_COL32_A_SHIFT) * std::clamp(share, 0.0, 1.0));
    return (colour & ~IM_COL32_A_MASK) | (alpha << IM_COL32_A_SHIFT);
}

ImU32 mix(ImU32 from, ImU32 to, double share) {
    ImU32 mixed = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        const double a = (from >> shift) & 0xff;
        const double b = (to >> shift) & 0xff;
        mixed |= static_cast<ImU32>(a + (b - a) * std::clamp(share, 0.0, 1.0)) << shift;
    }
    return mixed;
}

ImFont* font(Font which) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(which)]; }

void load_style() {
    load_fonts(*ImGui::GetIO().Fonts);
    ImGuiStyle& style = ImGui::GetStyle();
    style.FrameRounding = style.GrabRounding = 4;
    const auto set = [&](ImU32 value, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = ImColor(value);
    };
    set(colour::text, {ImGuiCol_Text});
    set(colour::dim, {ImGuiCol_TextDisabled});
    set(colour::panel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
    set(colour::well, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Tab, ImGuiCol_TitleBg,
                       ImGuiCol_Separator, ImGuiCol_TableHeaderBg});
    set(colour::wall, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                       ImGuiCol_TitleBgActive, ImGuiCol_Header, ImGuiCol_Border});
    set(colour::edge, {ImGuiCol_ButtonActive, ImGuiCol_TabActive, ImGuiCol_TabHovered});
    set(colour::you, {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark});
}

}  // namespace arena
