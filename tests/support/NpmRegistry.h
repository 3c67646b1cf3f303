#pragma once

#include "tests/support/WebServer.h"

#include <QJsonObject>
#include <QMap>
#include <QMutex>

namespace cordon::test {

/// An npm registry on loopback. It knows the newest version of each package, and no advisories.
class NpmRegistry {
public:
    /// With a name, its URLs are HTTPS on that name, which needs a route; else on its address.
    explicit NpmRegistry(const QString& name = {});

    [[nodiscard]] WebServer& web() { return m_web; }
    [[nodiscard]] const WebServer& web() const { return m_web; }
    /// With a final slash.
    [[nodiscard]] QString url() const;

    /// `manifest` is its package.json. The files, by path, are executable.
    void publish(QJsonObject manifest, const QMap<QString, QByteArray>& files);
    void withdrawAll();

private:
    void serve(const WebRequest& request, WebReply& reply) const;

    const QString m_name;
    mutable QMutex m_mutex;
    QMap<QByteArray, QByteArray> m_files;
    WebServer m_web;
};

} // namespace cordon::test
