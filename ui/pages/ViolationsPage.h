#pragma once

#include <QWidget>

namespace cordon::ui {

class EngineState;
class RowList;

class ViolationsPage final : public QWidget {
    Q_OBJECT
public:
    explicit ViolationsPage(EngineState& engine);

    /// An unknown id changes nothing.
    void select(const QString& groupId);

private:
    [[nodiscard]] QWidget* makeTally(const QString& kind);

    EngineState& m_engine;
    RowList* m_list;
};

} // namespace cordon::ui
