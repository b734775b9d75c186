cmake_minimum_required(VERSION 3.25)
project(starter LANGUAGES CXX)

find_package(foretick 0.1 REQUIRED COMPONENTS data)

# Fused multiply-adds round differently, so a client on another processor would mispredict.
if(NOT MSVC)
    add_compile_options(-ffp-contract=off)
endif()

add_executable(server server.cpp)
target_link_libraries(server PRIVATE foretick::data)

add_executable(client client.cpp) # It is sent the rules, so it reads no file.
target_link_libraries(client PRIVATE foretick::foretick)

add_executable(test-lag test_lag.cpp)
target_link_libraries(test-lag PRIVATE foretick::data)

enable_testing()
add_test(NAME lag COMMAND test-lag WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
