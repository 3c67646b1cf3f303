# Run by `cmake --install`: the files whose content or place depends on the prefix.

cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX NORMALIZE OUTPUT_VARIABLE prefix)
cmake_path(APPEND prefix ${programs} OUTPUT_VARIABLE PROGRAMS)
set(PROFILE cordon)

function(install_as name destination)
    file(READ ${source}/${name} text)
    string(CONFIGURE "${text}" text @ONLY)
    set(file $ENV{DESTDIR}${prefix}/${destination})
    file(WRITE ${file} "${text}")
    file(CHMOD ${file} PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
    set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} ${prefix}/${destination}
        PARENT_SCOPE)
endfunction()

install_as(apparmor.in share/cordon/apparmor)
if(prefix MATCHES "^/usr/?$")
    install_as(cordon.service.in lib/systemd/user/cordon.service)
    install_as(cordon.zsh share/zsh/vendor-completions/_cordon)
else()
    install_as(cordon.service.in share/systemd/user/cordon.service)
    install_as(cordon.zsh share/zsh/site-functions/_cordon)
endif()
