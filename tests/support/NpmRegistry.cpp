#include "tests/support/NpmRegistry.h"

#include "tests/support/TestEngine.h"

#include <QJsonDocument>

namespace cordon::test {
namespace {

QByteArray pack(const QMap<QString, QByteArray>& files)
{
    const QTemporaryDir folder;
    for (const auto& [path, content] : files.toStdMap())
        writeFile(folder.filePath("package/" + path), content);
    if (QProcess::execute("tar", {"-C", folder.path(), "--mode=755", "-czf",
                                  folder.filePath("packed"), "package"})
        != 0)
        qFatal("cannot pack a package");
    return readFile(folder.filePath("packed"));
}

} // namespace

NpmRegistry::NpmRegistry(const QString& name)
    : m_name{name},
      m_web{name.isEmpty() ? QStringList{} : QStringList{name},
            [this](const WebRequest& request, WebReply& reply) { serve(request, reply); }}
{
}

QString NpmRegistry::url() const
{
    return m_name.isEmpty() ? QString{"http://127.0.0.1:%1/"}.arg(m_web.port())
                            : "https://" + m_name + '/';
}

void NpmRegistry::publish(QJsonObject manifest, const QMap<QString, QByteArray>& files)
{
    const QString name = manifest["name"].toString();
    const QString version = manifest["version"].toString();
    const QString archive = name + "/-/" + name + '-' + version + ".tgz";
    auto contents = files;
    contents["package.json"] = QJsonDocument{manifest}.toJson();
    manifest["dist"] = QJsonObject{{"tarball", url() + archive}};
    const QJsonObject listing{{"name", name},
                              {"dist-tags", QJsonObject{{"latest", version}}},
                              {"versions", QJsonObject{{version, manifest}}}};
    const QMutexLocker lock{&m_mutex};
    m_files['/' + name.toUtf8()] = QJsonDocument{listing}.toJson();
    m_files['/' + archive.toUtf8()] = pack(contents);
}

void NpmRegistry::withdrawAll()
{
    const QMutexLocker lock{&m_mutex};
    m_files.clear();
}

void NpmRegistry::serve(const WebRequest& request, WebReply& reply) const
{
    const QMutexLocker lock{&m_mutex};
    if (request.path().startsWith("/-/npm/v1/security/"))
        reply.send(200, "{}", {{"Content-Type", "application/json"}});
    else if (request.method == "GET" && m_files.contains(request.path()))
        reply.send(200, m_files[request.path()]);
}

} // namespace cordon::test
