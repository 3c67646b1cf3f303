#pragma once

#include <QFrame>
#include <QHash>

class QLineEdit;
class QPushButton;

namespace cordon::ui {

class Badge;
class EngineState;
class EventModel;
class Facts;
class Notice;
class Text;
struct Sandbox;

/// One sandbox: its state, its isolation, what can be done with it and what it did.
class SandboxDetail final : public QFrame {
    Q_OBJECT
public:
    explicit SandboxDetail(EngineState& engine);

    void setSandbox(const QString& id);

private:
    [[nodiscard]] QLayout* makeHeader();
    [[nodiscard]] QWidget* makeSummary();
    void refresh();
    void refreshState(Sandbox sandbox);
    void runPrimaryAction();
    void confirmRemoval();
    void request(const QString& method, const QString& id);

    EngineState& m_engine;
    QString m_id;
    /// The method that is under way, by sandbox id.
    QHash<QString, QString> m_busy;
    EventModel* m_events;
    Text* m_name;
    Badge* m_state;
    Badge* m_isolation;
    QPushButton* m_primary;
    QPushButton* m_stop;
    QPushButton* m_more;
    Notice* m_error;
    Notice* m_weakness;
    QWidget* m_attach;
    QLineEdit* m_attachLine;
    Facts* m_facts;
};

} // namespace cordon::ui
