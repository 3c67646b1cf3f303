#include "ui/pages/settings/SettingsFile.h"

#include "ui/widgets/FormDialog.h"
#include "ui/widgets/LiveCall.h"

namespace cordon::ui {

SettingsFile::SettingsFile(QWidget* owner, EngineLink& link, const QString& family)
    : QObject{owner}, m_link{link}, m_family{family},
      m_call{new LiveCall{owner, link, family + ".get", [this](const Reply& reply) {
                              take(reply.ok() ? reply.result
                                              : QJsonObject{{"problem", reply.error}});
                          }}}
{
    m_call->refreshEvery(std::chrono::seconds{5});
}

QString SettingsFile::problem() const
{
    return textOf(m_file["problem"]);
}

void SettingsFile::take(const QJsonObject& file)
{
    if (std::exchange(m_file, file) != file)
        emit changed();
}

void SettingsFile::edit(const QJsonArray& edits, const EngineLink::Done& done)
{
    send({{"edits", edits}, {"digest", m_file.value("digest")}}, done);
}

void SettingsFile::editAsText(QWidget* parent)
{
    editText(
        parent, m_file, 0,
        [this, digest = m_file.value("digest")](const QString& text, const EngineLink::Done& done) {
            send({{"text", text}, {"digest", digest}}, done);
        });
}

void SettingsFile::send(const QJsonObject& params, const EngineLink::Done& done)
{
    m_link.call(m_family + ".edit", params, this, [this, done](const Reply& reply) {
        if (reply.ok())
            take(reply.result);
        m_call->restart();
        done(reply);
    });
}

QJsonObject SettingsFile::setting(const QString& table, const QString& name, const QString& key,
                                  const QJsonValue& value)
{
    if (value.isNull() || value == "")
        return {{"op", "unset"}, {"table", table}, {"name", name}, {"key", key}};
    return {{"op", "set"}, {"table", table}, {"name", name}, {"key", key}, {"value", value}};
}

} // namespace cordon::ui
