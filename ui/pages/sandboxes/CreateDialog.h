#pragma once

#include <QDialog>

#include <memory>

namespace cordon::ui {

class CreateForm;
class EngineState;
class Notice;
class Text;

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

    [[nodiscard]] QWidget* makeReach();
    void create();
    void setAttempt(std::shared_ptr<Attempt> attempt);

    EngineState& m_engine;
    std::shared_ptr<Attempt> m_attempt;
    CreateForm* m_form;
    Notice* m_error;
    QWidget* m_progress;
    Text* m_step;
    QPushButton* m_create;
};

} // namespace cordon::ui
