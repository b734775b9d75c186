#include "arena/window/display.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "arena/window/style.hpp"

namespace arena {
namespace {

using namespace std::chrono_literals;

constexpr ft::Duration frame_time = 16'667us;
/// The server and the clients share this thread, and get this long after even the slowest frame.
constexpr ft::Duration shortest_rest = 4ms;

constexpr std::array<std::pair<ImGuiKey, SDL_Scancode>, 7> editing_keys{
    {{ImGuiKey_LeftArrow, SDL_SCANCODE_LEFT},
     {ImGuiKey_RightArrow, SDL_SCANCODE_RIGHT},
     {ImGuiKey_Home, SDL_SCANCODE_HOME},
     {ImGuiKey_End, SDL_SCANCODE_END},
     {ImGuiKey_Delete, SDL_SCANCODE_DELETE},
     {ImGuiKey_Backspace, SDL_SCANCODE_BACKSPACE},
     {ImGuiKey_Enter, SDL_SCANCODE_RETURN}}};

bool is_set(const char* variable) {
    const char* value = SDL_getenv(variable);
    return value != nullptr && *value != '\0';
}

bool start_video() {
    SDL_SetMainReady();
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    return SDL_WasInit(SDL_INIT_VIDEO) != 0 || SDL_Init(SDL_INIT_VIDEO) == 0;
}

/// Returns whether ImGui keeps the event to itself. It never keeps a release.
bool offer_to_imgui(const SDL_Event& event) {
    ImGuiIO& io = ImGui::GetIO();
    switch (event.type) {
        case SDL_MOUSEWHEEL: io.MouseWheel += static_cast<float>(event.wheel.y); return true;
        case SDL_TEXTINPUT: io.AddInputCharactersUTF8(event.text.text); return true;
        case SDL_MOUSEBUTTONDOWN:
            // So a click that is over within one frame still counts.
            io.MouseDown[0] = io.MouseDown[0] || event.button.button == SDL_BUTTON_LEFT;
            return io.WantCaptureMouse;
        case SDL_KEYDOWN:
        case SDL_KEYUP:
            io.KeysDown[event.key.keysym.scancode] = event.type == SDL_KEYDOWN;
            return io.WantTextInput && event.type == SDL_KEYDOWN;
        default: return false;
    }
}

void render_list(SDL_Renderer* renderer, const ImDrawList& list) {
    constexpr int stride = sizeof(ImDrawVert);
    for (const ImDrawCmd& command : list.CmdBuffer) {
        const ImVec4& box = command.ClipRect;
        const SDL_Rect clip{static_cast<int>(box.x), static_cast<int>(box.y),
                            static_cast<int>(box.z - box.x), static_cast<int>(box.w - box.y)};
        if (clip.w <= 0 || clip.h <= 0 || command.ElemCount == 0) continue;
        const ImDrawVert& first = list.VtxBuffer.Data[command.VtxOffset];
        SDL_RenderSetClipRect(renderer, &clip);
        SDL_RenderGeometryRaw(renderer, static_cast<SDL_Texture*>(command.GetTexID()), &first.pos.x,
                              stride, reinterpret_cast<const SDL_Color*>(&first.col), stride,
                              &first.uv.x, stride,
                              list.VtxBuffer.Size - static_cast<int>(command.VtxOffset),
                              list.IdxBuffer.Data + command.IdxOffset,
                              static_cast<int>(command.ElemCount), sizeof(ImDrawIdx));
    }
    SDL_RenderSetClipRect(renderer, nullptr);
}

}  // namespace

bool has_display() {
    if (is_set("SDL_VIDEODRIVER")) return true;
#if defined(__unix__)
    // SDL would take over a text console.
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")) return false;
#endif
    if (!start_video()) return false;
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    return driver != "offscreen" && driver != "dummy";
}

ft::Result<std::unique_ptr<Display>> Display::open() {
    auto display = std::make_unique<Display>();
    return display->create().map([&] { return std::move(display); });
}

ft::Result<> Display::create() {
    const auto refused = [] {
        return ft::failure(ft::ErrorCode::system,
                           std::string("cannot open a window: ") + SDL_GetError());
    };
    ImGui::CreateContext();
    if (!start_video()) return refused();
    window_ = SDL_CreateWindow("Foretick arena", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                               1280, 720, SDL_WINDOW_RESIZABLE);
    renderer_ = window_ != nullptr ? SDL_CreateRenderer(window_, -1, 0) : nullptr;
    if (renderer_ == nullptr) return refused();
    SDL_SetWindowMinimumSize(window_, 1140, 600);

    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    for (const auto& [key, scancode] : editing_keys) io.KeyMap[key] = scancode;
    load_style();
    // The software renderer would lose thin lines that come from a texture.
    ImGui::GetStyle().AntiAliasedLinesUseTex = false;

    unsigned char* pixels = nullptr;
    int width = 0;
    int height = 0;
    io.Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
    letters_ = SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width,
                                 height);
    if (letters_ == nullptr) return refused();
    SDL_UpdateTexture(letters_, nullptr, pixels, 4 * width);
    SDL_SetTextureBlendMode(letters_, SDL_BLENDMODE_BLEND);
    io.Fonts->SetTexID(letters_);
    return {};
}

Display::~Display() {
    ImGui::DestroyContext();
    if (renderer_ != nullptr) SDL_DestroyRenderer(renderer_);
    if (window_ != nullptr) SDL_DestroyWindow(window_);
    SDL_Quit();
}

bool Display::update(ft::Time now, const std::function<void(const SDL_Event&)>& hear,
                     const std::function<void()>& draw) {
    if (now < next_frame_) return true;
    ImGui::GetIO().MouseDown[0] = false;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        if (event.type == SDL_QUIT || is_press(event, SDL_SCANCODE_ESCAPE)) return false;
        if (!offer_to_imgui(event)) hear(event);
    }
    begin_frame(now - std::exchange(last_frame_, now));
    draw();
    render();
    next_frame_ = std::max<ft::Time>(next_frame_ + frame_time,
                                     std::chrono::steady_clock::now() + shortest_rest);
    return true;
}

void Display::begin_frame(ft::Duration since_last) const {
    ImGuiIO& io = ImGui::GetIO();
    int x = 0;
    int y = 0;
    SDL_GetWindowSize(window_, &x, &y);
    io.DisplaySize = {static_cast<float>(x), static_cast<float>(y)};
    const Uint32 buttons = SDL_GetMouseState(&x, &y);
    io.MousePos = {static_cast<float>(x), static_cast<float>(y)};
    io.MouseDown[0] = io.MouseDown[0] || (buttons & SDL_BUTTON_LMASK) != 0;
    io.DeltaTime = static_cast<float>(std::clamp(ft::to_seconds(since_last), 0.001, 1.0));
    ImGui::NewFrame();
}

void Display::render() const {
    ImGui::Render();
    const ImDrawData& data = *ImGui::GetDrawData();
    const auto part = [](int shift) { return static_cast<Uint8>(colour::night >> shift); };
    SDL_SetRenderDrawColor(renderer_, part(0), part(8), part(16), SDL_ALPHA_OPAQUE);
    SDL_RenderClear(renderer_);
    for (int list = 0; list < data.CmdListsCount; ++list)
        render_list(renderer_, *data.CmdLists[list]);
    SDL_RenderPresent(renderer_);
}

}  // namespace arena
