#pragma once

#include <QProcess>
#include <QTemporaryDir>

namespace cordon::test {

/// Debian's nginx on loopback, speaking HTTP/1.1 and HTTP/2 over TLS with a certificate that signs
/// itself. It serves and stores (by PUT) the files of a folder of its own.
class Nginx {
public:
    /// `locations` are more lines for its server block. A failure ends the test program.
    Nginx(const QStringList& names, const QString& locations);
    Nginx(const Nginx&) = delete;
    Nginx& operator=(const Nginx&) = delete;
    ~Nginx();

    [[nodiscard]] quint16 port() const { return m_port; }
    [[nodiscard]] QString certificateFile() const { return m_root.filePath("server.pem"); }
    [[nodiscard]] QString file(const QString& name) const { return m_root.filePath("www/" + name); }
    /// "HOST METHOD TARGET PROTOCOL" of each request that has ended.
    [[nodiscard]] QByteArray log() const;
    /// A line for a policy's [network.routes] that leads "name:443" here.
    [[nodiscard]] QString route(const QString& name) const;

private:
    QTemporaryDir m_root{"/tmp/cordon-test-nginx-XXXXXX"};
    quint16 m_port = 0;
    QProcess m_process;
};

} // namespace cordon::test
