# The dependencies of a cross build, from what tools/cross.sh has gathered in CROSS_FOLDER. Foretick
# does not look for a target that exists.

enable_language(C)
set(sources ${CROSS_FOLDER}/sources)

foreach(target IN ITEMS foretick::needs::asio glm::glm tl::expected nlohmann_json::nlohmann_json
        tomlplusplus::tomlplusplus)
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${CROSS_FOLDER}/include)
endforeach()

add_library(foretick::needs::sodium STATIC IMPORTED)
set_target_properties(foretick::needs::sodium PROPERTIES
    IMPORTED_LOCATION ${PROJECT_BINARY_DIR}/sodium/lib/libsodium.a
    INTERFACE_INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/sodium/include
    INTERFACE_COMPILE_DEFINITIONS SODIUM_STATIC)

# cross_library(TARGET INCLUDE_FOLDER PATTERN...)
function(cross_library target headers)
    string(MAKE_C_IDENTIFIER ${target} name)
    file(GLOB files ${ARGN})
    add_library(${name} STATIC ${files})
    target_compile_features(${name} PRIVATE cxx_std_20)
    target_compile_options(${name} PRIVATE -w)
    target_include_directories(${name} SYSTEM PUBLIC ${headers})
    if(NOT name STREQUAL target)
        add_library(${target} ALIAS ${name})
    endif()
endfunction()

cross_library(fmt::fmt ${sources}/fmtlib/include ${sources}/fmtlib/src/format.cc)

set(zstd ${sources}/libzstd/lib)
cross_library(foretick::needs::zstd ${zstd} ${zstd}/common/*.c ${zstd}/*compress/*.c)
target_compile_definitions(foretick__needs__zstd PRIVATE ZSTD_DISABLE_ASM)

add_library(rapidcheck INTERFACE) # The one file of tests that uses it is left out.

set(gtest /usr/src/googletest/googletest)
set(gmock /usr/src/googletest/googlemock)
cross_library(GTest::gmock "${gtest}/include;${gmock}/include"
    ${gtest}/src/gtest-all.cc ${gmock}/src/gmock-all.cc)
target_include_directories(GTest__gmock PRIVATE ${gtest} ${gmock})
cross_library(GTest::gmock_main ${gmock}/include ${gmock}/src/gmock_main.cc)
target_link_libraries(GTest__gmock_main PUBLIC GTest::gmock)
