#pragma once

#include <QJsonArray>
#include <QJsonObject>
#include <QWidget>

#include <optional>

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace cordon::ui {

class EngineLink;
class Text;

/// The fields that describe a new sandbox.
class CreateForm final : public QWidget {
    Q_OBJECT
public:
    struct Mistake {
        QString words;
        QWidget* field = nullptr;
    };

    explicit CreateForm(EngineLink& link);

    [[nodiscard]] std::optional<Mistake> mistake() const;
    /// For sandbox.create and sandbox.access, if there is no mistake.
    [[nodiscard]] QJsonObject parameters() const;
    [[nodiscard]] QWidget* nameField() const;

signals:
    /// In a way that bears on what the sandbox can reach.
    void changed();

private:
    [[nodiscard]] QLayout* makeLimits();
    [[nodiscard]] QLayout* makeSecrets();
    void loadChoices();
    void refresh();
    void addSecret(const QStringList& stored);
    [[nodiscard]] QJsonObject limits() const;

    EngineLink& m_link;
    QString m_suffix;
    /// Of machines, by host.
    QHash<QString, QString> m_isolation;
    QJsonArray m_secrets;
    QLineEdit* m_folder;
    QComboBox* m_agent;
    Text* m_commandLabel;
    QLineEdit* m_command;
    QComboBox* m_tier;
    QComboBox* m_image;
    QComboBox* m_host;
    Text* m_tierNote;
    QComboBox* m_profile;
    QLineEdit* m_name;
    QComboBox* m_memory;
    QComboBox* m_processors;
    QComboBox* m_time;
    QComboBox* m_tokens;
    QLineEdit* m_worktree;
    QLineEdit* m_hostPorts;
    QCheckBox* m_pause;
    QCheckBox* m_review;
    Text* m_secretNames;
    QWidget* m_clearSecrets = nullptr;
};

} // namespace cordon::ui
