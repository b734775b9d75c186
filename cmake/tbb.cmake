# foretick::tbb, which exists if oneTBB is installed. The benchmarks and the tests need it.

if(FORETICK_BUILD_PROGRAMS OR FORETICK_BUILD_TESTS)
    find_package(TBB REQUIRED)
else()
    find_package(TBB QUIET)
endif()

if(TBB_FOUND)
    add_library(foretick-tbb src/platform/tbb.cpp)
    add_library(foretick::tbb ALIAS foretick-tbb)
    foretick_own_target(foretick-tbb)
    target_link_libraries(foretick-tbb PUBLIC foretick::foretick PRIVATE TBB::tbb)
endif()
