#pragma once

#include "ui/pages/Context.h"

#include <QWidget>

namespace cordon::ui {

class LiveCall;
class Notice;
class Table;

/// The stored secrets, by name. No value ever comes back.
class SecretsTab final : public QWidget {
    Q_OBJECT
public:
    explicit SecretsTab(Context& context);

private:
    void take(const Reply& reply);
    /// `name` is empty for a new one.
    void store(const QString& name);
    void remove();
    void report(const QString& words, const Reply& reply);

    EngineLink& m_link;
    Notice* m_outcome;
    Table* m_table;
    LiveCall* m_call;
};

} // namespace cordon::ui
