#pragma once

#include "tests/gui/Harness.h"
#include "tests/support/TestEngine.h"

namespace cordon::test {

/// The window in this process, on the real engine, which it starts.
struct RealWindow : Window {
    explicit RealWindow(TestEngine& engine, bool firstRun = false);
};

/// With the pointer, as a person does: one click for the focus, and one on Allow once it works.
void clickAllow(const ui::ApprovalPopup* asking);

/// cordon-gui itself, on the test's display and bus.
[[nodiscard]] std::unique_ptr<QProcess> startWindow(TestEngine& engine,
                                                    const QStringList& arguments = {});
/// The ids of the visible X windows with this title.
[[nodiscard]] QStringList xWindows(const QString& title);
/// The first of them, once there is one.
QString awaitXWindow(const QString& title);

} // namespace cordon::test
