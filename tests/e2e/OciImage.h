#pragma once

#include "tests/support/TestEngine.h"
#include "tests/support/WebServer.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace cordon::test {

/// Makes an OCI layout at engine.path("oci") whose image "1" has these programs of this machine,
/// with their libraries. `more` is a script that runs in its root. A second layer deletes /doomed.
inline Outcome makeOciImage(const TestEngine& engine, const QString& programs,
                            const QString& more = "true")
{
    const QString script = R"sh(cd "$1"; mkdir -p tree/bin tree/etc; cd tree
        for name in $2; do
            file=$(PATH=/usr/bin:/bin which "$name"); cp -L "$file" bin/
            for library in $(ldd "$file" | grep -o '/[^ ]*'); do cp -Ln --parents "$library" .; done
        done
        echo root:x:0:0::/root:/bin/sh > etc/passwd; touch doomed; sh -ec "$3"; chmod -R a+rX .; cd ..
        umoci init --layout oci; umoci new --image oci:1
        umoci insert --rootless --image oci:1 tree /
        umoci insert --rootless --image oci:1 --whiteout /doomed
        umoci config --image oci:1 --config.env PATH=/tools:/bin --config.env FLAVOUR=plain)sh";
    return engine.runProgram("sh", {"-ec", script, "sh", engine.path({}), programs, more});
}

/// Answers as a registry in which every name and tag is that image.
inline WebServer::Handler registryOf(const TestEngine& engine)
{
    return [layout = engine.path("oci")](const WebRequest& request, WebReply& reply) {
        const QJsonValue manifest =
            QJsonDocument::fromJson(readFile(layout + "/index.json"))["manifests"][0];
        const bool wantsManifest = request.path().contains("/manifests/");
        const QString digest = wantsManifest ? manifest["digest"].toString() : request.path();
        const QByteArray type =
            wantsManifest ? manifest["mediaType"].toString().toUtf8() : "application/octet-stream";
        reply.send(200,
                   request.path() == "/v2/"
                       ? "{}"
                       : readFile(layout + "/blobs/sha256/" + digest.right(64)),
                   {{"Content-Type", type}});
    };
}

} // namespace cordon::test
