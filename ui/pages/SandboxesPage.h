#pragma once

#include <QWidget>

namespace cordon::ui {

class EngineState;
class RowList;

class SandboxesPage final : public QWidget {
    Q_OBJECT
public:
    explicit SandboxesPage(EngineState& engine);

    /// An unknown id changes nothing.
    void select(const QString& id);
    void openCreateDialog();

private:
    EngineState& m_engine;
    RowList* m_list;
};

} // namespace cordon::ui
