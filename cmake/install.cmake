# What `cmake --install` copies, and the packages that CPack makes of it.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/foretick)
if(APPLE)
    set(here @loader_path)
else()
    set(here $ORIGIN)
endif()

foreach(target IN ITEMS foretick foretick-data foretick-fleet foretick-imgui foretick-tbb)
    if(TARGET ${target})
        get_target_property(part ${target} EXPORT_NAME)
        set_target_properties(${target} PROPERTIES INSTALL_RPATH ${here})
        install(TARGETS ${target} EXPORT ${part}-targets
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
        install(EXPORT ${part}-targets NAMESPACE foretick:: DESTINATION ${package_folder})
    endif()
endforeach()
install(DIRECTORY include/foretick TYPE INCLUDE)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY deploy docs examples TYPE DOC)

if(FORETICK_BUILD_PROGRAMS)
    if(BUILD_SHARED_LIBS)
        file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
        set_target_properties(foretick-command arena
            PROPERTIES INSTALL_RPATH ${here}/${to_libraries})
    endif()
    install(TARGETS foretick-command arena)
endif()

get_target_property(foretick_type foretick TYPE)
configure_file(cmake/foretick-config.cmake.in package/foretick-config.cmake @ONLY)
# A program that was written for one version builds with every later one.
write_basic_package_version_file(package/foretick-config-version.cmake
    COMPATIBILITY AnyNewerVersion)
install(FILES cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/package/foretick-config.cmake
    ${PROJECT_BINARY_DIR}/package/foretick-config-version.cmake DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB TGZ)
    set(CPACK_PACKAGE_CONTACT "The Foretick authors")
    set(CPACK_PACKAGE_FILE_NAME
        foretick-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_STRIP_FILES ON)
    set(CPACK_VERBATIM_VARIABLES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libexpected-dev, libfmt-dev, libglm-dev, libsodium-dev, \
libtomlplusplus-dev, libzstd-dev, pkg-config")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, g++")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS
        "libcpp-httplib-dev, libimgui-dev, libstb-dev, libtbb-dev, prometheus-cpp-dev")
    include(CPack)
endif()
