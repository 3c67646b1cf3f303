#pragma once

#include "ui/client/EngineLink.h"

#include <QWidget>

namespace cordon::ui {

class LiveCall;
class Table;
class TaskView;

/// Every image: building, importing and removing them.
class ImageList final : public QWidget {
    Q_OBJECT
public:
    explicit ImageList(EngineLink& link);

private:
    void take(const Reply& reply);
    void renew();
    void askWhatToImport();
    void fetch(const QJsonObject& params);
    void confirmRemoval();

    EngineLink& m_link;
    Table* m_table;
    TaskView* m_task;
    LiveCall* m_call;
};

} // namespace cordon::ui
