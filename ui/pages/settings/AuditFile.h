#pragma once

#include "ui/client/EngineLink.h"

#include <QJsonArray>

class QWidget;

namespace cordon::ui {

class LiveCall;

/// The engine's audit.toml, which several tabs edit.
class AuditFile final : public QObject {
    Q_OBJECT
public:
    /// It is kept fresh while `owner` can be seen.
    AuditFile(QWidget* owner, EngineLink& link);

    [[nodiscard]] EngineLink& link() const { return m_link; }
    /// What the file has under a top-level key.
    [[nodiscard]] QJsonValue operator[](const QString& key) const { return m_file["values"][key]; }
    [[nodiscard]] QString problem() const;

    void edit(const QJsonArray& edits, const EngineLink::Done& done);
    void editAsText(QWidget* parent);

    /// An edit that sets the key, or that takes it out if `value` is null or an empty text. `name`
    /// picks one of the tables `[[table]]`.
    [[nodiscard]] static QJsonObject setting(const QString& table, const QString& name,
                                             const QString& key, const QJsonValue& value);

signals:
    void changed();

private:
    void send(const QJsonObject& params, const EngineLink::Done& done);
    void take(const QJsonObject& file);

    EngineLink& m_link;
    QJsonObject m_file;
    LiveCall* m_call;
};

} // namespace cordon::ui
