#pragma once

#include <QDialog>
#include <QJsonObject>

#include <memory>
#include <optional>

class QComboBox;
class QLineEdit;

namespace cordon::ui {

class EngineState;
class Notice;
class Text;

/// Splits at blanks, with a shell's quotes and backslashes. Empty if a quote is left open.
[[nodiscard]] std::optional<QStringList> splitWords(const QString& line);

/// Creates a sandbox that runs by itself and is kept. Deletes itself when closed.
class CreateDialog final : public QDialog {
    Q_OBJECT
public:
    CreateDialog(EngineState& engine, QWidget* parent);

    /// While the sandbox is being made, this takes it back.
    void reject() override;

signals:
    void created(const QString& id);

protected:
    bool event(QEvent* event) override;

private:
    /// Outlives the dialog, to remove a sandbox that arrives after Cancel.
    struct Attempt {
        QString name;
        bool cancelled = false;
    };

    [[nodiscard]] QWidget* makeForm();
    void loadChoices();
    void refresh();
    void browse();
    [[nodiscard]] QString folder() const;
    /// Empty after saying what is wrong.
    [[nodiscard]] std::optional<QJsonObject> parameters();
    std::nullopt_t refuse(QLineEdit* field, const QString& why);
    void create();
    void setAttempt(std::shared_ptr<Attempt> attempt);

    EngineState& m_engine;
    QString m_suffix;
    QString m_microvmIsolation;
    std::shared_ptr<Attempt> m_attempt;
    QLineEdit* m_folder;
    QComboBox* m_agent;
    Text* m_commandLabel;
    QLineEdit* m_command;
    QComboBox* m_tier;
    Text* m_tierNote;
    QLineEdit* m_name;
    QWidget* m_form = nullptr;
    Notice* m_error;
    QWidget* m_progress;
    Text* m_step;
    QPushButton* m_create;
};

} // namespace cordon::ui
