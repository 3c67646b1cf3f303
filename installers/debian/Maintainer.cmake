# Read by `cpack`, once its version is known.

# Whoever makes the packages: as Debian's tools name them, or else the last commit's author.
if(DEFINED ENV{DEBFULLNAME} AND DEFINED ENV{DEBEMAIL})
    set(CPACK_PACKAGE_CONTACT "$ENV{DEBFULLNAME} <$ENV{DEBEMAIL}>")
else()
    execute_process(COMMAND git log -1 "--format=%an <%ae>"
        WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR} OUTPUT_VARIABLE CPACK_PACKAGE_CONTACT
        OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT CPACK_PACKAGE_CONTACT)
    message(FATAL_ERROR "Outside a git checkout, set DEBFULLNAME and DEBEMAIL.")
endif()

string(PREPEND CPACK_DEBIAN_WINDOW_PACKAGE_DEPENDS "cordon (= ${CPACK_PACKAGE_VERSION}), ")
