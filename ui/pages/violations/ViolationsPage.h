#pragma once

#include "ui/pages/Context.h"

#include <QWidget>

namespace cordon::ui {

class RowList;

class ViolationsPage final : public QWidget {
    Q_OBJECT
public:
    explicit ViolationsPage(Context& context);

private:
    [[nodiscard]] QWidget* makeTally(const QString& kind);

    EngineState& m_engine;
    RowList* m_list;
};

} // namespace cordon::ui
