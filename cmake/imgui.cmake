# foretick::imgui, which exists if Dear ImGui is found. A game that builds its own copy of ImGui
# names that target in FORETICK_IMGUI_TARGET, so that there is only one.

set(FORETICK_IMGUI_TARGET "" CACHE STRING "The target that provides imgui.h, if not pkg-config's")

set(imgui_target ${FORETICK_IMGUI_TARGET})
if(NOT imgui_target)
    if(FORETICK_BUILD_TESTS)
        pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
    else()
        pkg_check_modules(imgui QUIET IMPORTED_TARGET imgui)
    endif()
    if(imgui_FOUND)
        set(imgui_target PkgConfig::imgui)
    endif()
endif()

if(imgui_target)
    add_library(foretick-imgui ${panel_sources})
    add_library(foretick::imgui ALIAS foretick-imgui)
    foretick_own_target(foretick-imgui)
    target_include_directories(foretick-imgui PRIVATE src)
    target_link_libraries(foretick-imgui PUBLIC foretick::foretick ${imgui_target} PRIVATE fmt::fmt)
endif()
