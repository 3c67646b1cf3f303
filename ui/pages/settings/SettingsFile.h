#pragma once

#include "ui/client/EngineLink.h"

#include <QJsonArray>

class QWidget;

namespace cordon::ui {

class LiveCall;

/// A settings file of the engine's, which tabs edit.
class SettingsFile final : public QObject {
    Q_OBJECT
public:
    /// It is kept fresh while `owner` can be seen. `family` begins the names of its methods:
    /// "settings" for audit.toml, "machines" for engine.toml.
    SettingsFile(QWidget* owner, EngineLink& link, const QString& family);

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
    QString m_family;
    QJsonObject m_file;
    LiveCall* m_call;
};

} // namespace cordon::ui
