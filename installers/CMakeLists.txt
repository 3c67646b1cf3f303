# What `cmake --install` puts in place, in two components: engine and window.

include(GNUInstallDirs)
# The programs find each other side by side.
set(programs ${CMAKE_INSTALL_LIBEXECDIR}/cordon)
set(data ${CMAKE_INSTALL_DATADIR})
set(made ${CMAKE_CURRENT_BINARY_DIR})

# Puts a program on PATH, with its manual page.
function(cordon_install_command component name page)
    file(RELATIVE_PATH target /${CMAKE_INSTALL_BINDIR} /${programs}/${name})
    file(CREATE_LINK ${target} ${made}/${name} SYMBOLIC)
    install(FILES ${made}/${name} TYPE BIN COMPONENT ${component})
    add_custom_command(OUTPUT ${name}.1.gz COMMAND gzip -9nc ${page} > ${name}.1.gz DEPENDS ${page})
    add_custom_target(${name}-manual ALL DEPENDS ${name}.1.gz)
    install(FILES ${made}/${name}.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT ${component})
endfunction()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME engine)
install(TARGETS cordon cordond cordon-guest cordon-pdf cordon-warden DESTINATION ${programs})
install(FILES ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cordon-guest.cpio DESTINATION ${programs})
add_custom_command(OUTPUT ${made}/cordon.1 COMMAND cordon --manual-page > cordon.1 DEPENDS cordon)
cordon_install_command(engine cordon ${made}/cordon.1)
install(FILES system/cordon.bash DESTINATION ${data}/bash-completion/completions RENAME cordon)
install(FILES system/cordon.fish DESTINATION ${data}/fish/vendor_completions.d)
install(DIRECTORY monitoring DESTINATION ${data}/cordon)
install(FILES ../README.md DESTINATION ${data}/doc/cordon)
install(FILES ../tests/unit/proof/verify_export.py DESTINATION ${data}/doc/cordon/examples)
install(DIRECTORY ../docs DESTINATION ${data}/doc/cordon)
# The data files that the manual links to.
install(DIRECTORY ../resources DESTINATION ${data}/doc/cordon FILES_MATCHING
    REGEX "\\.(txt|toml|json)$" REGEX "/(demo|icons)$" EXCLUDE)
# The prefix is known only then.
install(CODE "set(source \"${CMAKE_CURRENT_SOURCE_DIR}/system\")
    set(programs ${programs})")
install(SCRIPT InstallForPrefix.cmake)

if(CORDON_GUI)
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME window)
    install(TARGETS cordon-gui cordon-screen DESTINATION ${programs})
    cordon_install_command(window cordon-gui ${CMAKE_CURRENT_SOURCE_DIR}/system/cordon-gui.1)
    install(FILES system/cordon.desktop DESTINATION ${data}/applications)
    install(FILES system/local.cordon.cordon.metainfo.xml DESTINATION ${data}/metainfo)
    install(FILES ../resources/icons/cordon.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
endif()

include(debian/Packages.cmake)
