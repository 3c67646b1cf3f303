cordon_program(cordon-guest cordon_guest)

# It is a machine's first process, before any library exists. Sanitizers cannot link statically,
# so their build runs unit tests only.
if(NOT CORDON_SANITIZE)
    target_link_options(cordon-guest PRIVATE -static -s LINKER:--gc-sections)
endif()

# The kernel takes archives one after another: this one follows the image's modules.
find_program(CPIO cpio REQUIRED)
add_custom_command(TARGET cordon-guest POST_BUILD
    COMMAND echo cordon-guest | ${CPIO} --quiet --create --format=newc --owner=0:0
        --file=cordon-guest.cpio
    WORKING_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
    BYPRODUCTS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cordon-guest.cpio)
