#!/bin/bash
# usage: import.sh SOURCE OUTPUT
# Writes root.erofs and config.json into OUTPUT, from an OCI image in any place that skopeo reads.
# Nothing of the image is run, and nothing is written into its tree.
set -euo pipefail
cd "$2"
mkdir scratch

# What `docker save` writes looks the same from outside.
source=$1
if [[ $source == oci-archive:* && -f ${source#*:} ]] &&
    tar -tf "${source#*:}" 2>/dev/null | grep -x manifest.json >/dev/null; then
    source=docker-archive:${source#*:}
fi

echo "step: Fetching the image"
skopeo --override-os=linux --override-arch=amd64 --tmpdir=scratch \
    copy --quiet -- "$source" oci:scratch/layout:image 2>&1 |
    sed -E 's/^time=.* msg="(.*)"$/\1/; s/\\"/"/g'
skopeo inspect --config oci:scratch/layout:image >config.json
echo "step: Unpacking its layers"
umoci raw unpack --rootless --image scratch/layout:image scratch/root
echo "step: Packing the root file system"
chmod 755 scratch/root
mkfs.erofs --quiet --all-root --preserve-mtime -x-1 root.erofs scratch/root
