#pragma once

#include "ui/client/EngineLink.h"

#include <QWidget>

namespace cordon::ui {

class Notice;

/// Says what in a project does not count until the user trusts it, and asks for that trust.
class TrustNotice final : public QWidget {
    Q_OBJECT
public:
    explicit TrustNotice(EngineLink& link);

    /// `project` is that layer of policy.layers.
    void set(const QString& workspace, const QJsonObject& project,
             const QJsonValue& untrustedRemotes);

signals:
    void trusted();

private:
    /// `params` binds the trust to what was shown.
    void review(const QString& title, const QString& explanation, const QStringList& lines,
                QJsonObject params);

    EngineLink& m_link;
    QString m_workspace;
    QJsonObject m_project;
    QJsonValue m_remotes;
    Notice* m_fileNotice = nullptr;
    Notice* m_remotesNotice = nullptr;
};

} // namespace cordon::ui
