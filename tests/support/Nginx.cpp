#include "tests/support/Nginx.h"

#include "tests/support/TestEngine.h"

#include <QTcpServer>

namespace cordon::test {
namespace {

constexpr auto configuration = R"(daemon off; master_process off; pid nginx.pid; events {}
http {
    log_format short '$host $request';
    access_log access.log short;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    client_max_body_size 0;
    server {
        listen 127.0.0.1:%1 ssl http2;
        ssl_certificate server.pem; ssl_certificate_key server.key;
        ssl_protocols TLSv1.2 TLSv1.3;
        root www;
        dav_methods PUT DELETE;
        %2
    }
})";

quint16 freePort()
{
    QTcpServer probe;
    probe.listen(QHostAddress::LocalHost);
    return probe.serverPort();
}

} // namespace

Nginx::Nginx(const QStringList& names, const QString& locations) : m_port{freePort()}
{
    writeFile(file("index.html"), "hello from nginx\n");
    writeFile(m_root.filePath("nginx.conf"),
              QString{configuration}.arg(m_port).arg(locations).toUtf8());
    m_process.setWorkingDirectory(m_root.path());
    m_process.start("openssl", {"req", "-x509", "-newkey", "ec", "-pkeyopt",
                                "ec_paramgen_curve:P-256", "-noenc", "-subj", "/CN=Test nginx",
                                "-addext", "subjectAltName=DNS:" + names.join(",DNS:"), "-keyout",
                                "server.key", "-out", "server.pem"});
    if (const Outcome made = finish(m_process); made.status != 0)
        qFatal("cannot make a certificate: %s", made.all().constData());
    m_process.start(TestEngine::server("nginx"),
                    {"-p", m_root.path(), "-c", "nginx.conf", "-e", "stderr"});
    // It writes this file once it listens.
    const auto listens = [this] { return QFile::exists(m_root.filePath("nginx.pid")); };
    if (!waitUntil([&] { return listens() || m_process.state() == QProcess::NotRunning; })
        || !listens())
        qFatal("nginx did not start; tests/run unpacks it. %s",
               m_process.readAllStandardError().constData());
}

Nginx::~Nginx()
{
    m_process.kill();
    m_process.waitForFinished();
}

QByteArray Nginx::log() const
{
    return readFile(m_root.filePath("access.log"));
}

QString Nginx::route(const QString& name) const
{
    return QString{"'%1:443' = '127.0.0.1:%2'\n"}.arg(name).arg(m_port);
}

} // namespace cordon::test
