# `cpack` makes the packages cordon and cordon-gui for the system that it runs on.

# The names in one part of packages.txt.
function(cordon_packages_in part result)
    file(READ packages.txt text)
    string(REGEX MATCH "\n.${part}.\r?\n[^[]*" text "${text}")
    string(REGEX MATCHALL "\n[a-z][^ \r\n]*" names "${text}")
    list(TRANSFORM names STRIP)
    list(JOIN names ", " names)
    set(${result} "${names}" PARENT_SCOPE)
endfunction()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS packages.txt)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "sandboxes for AI agents, with approvals and an audit trail")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
    GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/Maintainer.cmake)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/AddDocuments.cmake)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_ENGINE_PACKAGE_NAME cordon)
set(CPACK_DEBIAN_ENGINE_DESCRIPTION
"Cordon runs AI coding agents in microVMs, on your real files. The host
filters their connections, keeps their writes in the workspace, locks
configuration files, and holds each sensitive action for your approval.

This package has the engine and the command line.")
cordon_packages_in(engine.needs CPACK_DEBIAN_ENGINE_PACKAGE_DEPENDS)
cordon_packages_in(engine.uses CPACK_DEBIAN_ENGINE_PACKAGE_RECOMMENDS)
set(CPACK_DEBIAN_ENGINE_PACKAGE_SUGGESTS cordon-gui)
set(CPACK_DEBIAN_ENGINE_PACKAGE_CONTROL_EXTRA
    ${CMAKE_CURRENT_LIST_DIR}/postinst ${CMAKE_CURRENT_LIST_DIR}/postrm)

set(CPACK_DEBIAN_WINDOW_PACKAGE_NAME cordon-gui)
set(CPACK_DEBIAN_WINDOW_DESCRIPTION
"This package has Cordon's window. It asks for each approval in a popup,
shows violations live, undoes changes and exports the audit trail.")
cordon_packages_in(window.needs CPACK_DEBIAN_WINDOW_PACKAGE_DEPENDS)
cordon_packages_in(window.uses CPACK_DEBIAN_WINDOW_PACKAGE_RECOMMENDS)

include(CPack)
