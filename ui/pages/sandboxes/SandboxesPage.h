#pragma once

#include "ui/pages/Context.h"

#include <QWidget>

namespace cordon::ui {

class RowList;
class SandboxDetail;

class SandboxesPage final : public QWidget {
    Q_OBJECT
public:
    explicit SandboxesPage(Context& context);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    /// False, with nothing changed, if the id is unknown.
    bool select(const QString& id);
    void openCreateDialog();

    Context& m_context;
    RowList* m_list;
    QWidget* m_side;
    SandboxDetail* m_detail;
};

} // namespace cordon::ui
