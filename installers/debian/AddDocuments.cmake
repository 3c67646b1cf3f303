# Run by `cpack`: adds what Debian asks of each package.

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
foreach(component IN LISTS CPACK_COMPONENTS_ALL)
    string(TOUPPER ${component} key)
    set(name ${CPACK_DEBIAN_${key}_PACKAGE_NAME})
    set(share ${CPACK_TEMPORARY_DIRECTORY}/${component}/usr/share)
    file(WRITE ${share}/doc/${name}/changelog "cordon (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Cordon ${CPACK_PACKAGE_VERSION}. README.md says what it does.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}
")
    execute_process(COMMAND gzip -9n ${share}/doc/${name}/changelog COMMAND_ERROR_IS_FATAL ANY)
    configure_file(${CMAKE_CURRENT_LIST_DIR}/copyright ${share}/doc/${name}/copyright COPYONLY)
    if(name STREQUAL "cordon")
        configure_file(${CMAKE_CURRENT_LIST_DIR}/lintian-overrides
            ${share}/lintian/overrides/${name} COPYONLY)
    endif()
    execute_process(COMMAND chmod -R go=rX ${share} COMMAND_ERROR_IS_FATAL ANY)
endforeach()
