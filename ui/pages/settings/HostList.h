#pragma once

#include "ui/client/EngineLink.h"

#include <QWidget>

namespace cordon::ui {

class LiveCall;
class Notice;
class Table;

/// The computers that run sandboxes: adding and removing them.
class HostList final : public QWidget {
    Q_OBJECT
public:
    explicit HostList(EngineLink& link);

private:
    void take(const Reply& reply);
    void askWhichToAdd();
    void confirmRemoval();

    EngineLink& m_link;
    Table* m_table;
    Notice* m_notice;
    LiveCall* m_call;
};

} // namespace cordon::ui
