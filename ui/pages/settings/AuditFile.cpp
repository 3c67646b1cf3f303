#include "ui/pages/settings/AuditFile.h"

#include "ui/widgets/FormDialog.h"
#include "ui/widgets/LiveCall.h"

namespace cordon::ui {

AuditFile::AuditFile(QWidget* owner, EngineLink& link)
    : QObject{owner}, m_link{link},
      m_call{new LiveCall{owner, link, "settings.get", [this](const Reply& reply) {
                              take(reply.ok() ? reply.result
                                              : QJsonObject{{"problem", reply.error}});
                          }}}
{
    m_call->refreshEvery(std::chrono::seconds{5});
}

QString AuditFile::problem() const
{
    return textOf(m_file["problem"]);
}

void AuditFile::take(const QJsonObject& file)
{
    if (std::exchange(m_file, file) != file)
        emit changed();
}

void AuditFile::edit(const QJsonArray& edits, const EngineLink::Done& done)
{
    send({{"edits", edits}, {"digest", m_file.value("digest")}}, done);
}

void AuditFile::editAsText(QWidget* parent)
{
    editText(
        parent, m_file, 0,
        [this, digest = m_file.value("digest")](const QString& text, const EngineLink::Done& done) {
            send({{"text", text}, {"digest", digest}}, done);
        });
}

void AuditFile::send(const QJsonObject& params, const EngineLink::Done& done)
{
    m_link.call("settings.edit", params, this, [this, done](const Reply& reply) {
        if (reply.ok())
            take(reply.result);
        m_call->restart();
        done(reply);
    });
}

QJsonObject AuditFile::setting(const QString& table, const QString& name, const QString& key,
                               const QJsonValue& value)
{
    if (value.isNull() || value == "")
        return {{"op", "unset"}, {"table", table}, {"name", name}, {"key", key}};
    return {{"op", "set"}, {"table", table}, {"name", name}, {"key", key}, {"value", value}};
}

} // namespace cordon::ui
