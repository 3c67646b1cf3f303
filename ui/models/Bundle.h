#pragma once

#include "ui/client/Records.h"

namespace cordon::ui {

/// What one row of the timeline says of the stretch of routine traffic that it stands for.
struct Bundle {
    static constexpr int maxListed = 12;

    qint64 oldestSeq = 0;
    int events = 1;
    int requests = 0;
    /// Whether it is only traffic that went through with nobody asked. Nothing else is bundled.
    bool isRoutine = false;
    /// Each holds at most maxListed, the newest first.
    QStringList sandboxes, hosts, requestLines;

    [[nodiscard]] static Bundle of(const AuditEvent& event);
    /// Both are routine, and `older` comes right before this.
    void absorb(const Bundle& older);

    /// "214 requests".
    [[nodiscard]] QString title() const;
    [[nodiscard]] QString target() const;
};

} // namespace cordon::ui
