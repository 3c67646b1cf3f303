#pragma once

#include "ui/pages/Context.h"

#include <QWidget>

class QPushButton;

namespace cordon::ui {

/// The steps from a new installation to a first sandbox.
class WelcomePage final : public QWidget {
    Q_OBJECT
public:
    explicit WelcomePage(Context& context);

signals:
    void done();

private:
    void runDemo();

    Context& m_context;
    QPushButton* m_demo;
};

} // namespace cordon::ui
