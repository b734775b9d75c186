# foretick_embed(TARGET FOLDER FILE...) puts files into a program. It writes embedded_files.inc,
# which is `{"name", {bytes, size}},` for each of them.
function(foretick_embed target folder)
    set(text "")
    foreach(name IN LISTS ARGN)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name})
        file(SIZE ${folder}/${name} size)
        file(READ ${folder}/${name} bytes HEX)
        string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
        string(REPLACE "\\x0a" "\\n\"\n\"" bytes "${bytes}") # MSVC takes no long literal.
        string(APPEND text "{\"${name}\", {\"${bytes}\", ${size}}},\n")
    endforeach()
    file(CONFIGURE OUTPUT embedded/${target}/embedded_files.inc CONTENT "${text}" @ONLY)
    target_include_directories(${target} SYSTEM PRIVATE
        ${CMAKE_CURRENT_BINARY_DIR}/embedded/${target})
endfunction()
