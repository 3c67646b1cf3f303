#pragma once

#include "ui/models/Bundle.h"

#include <QCoreApplication>
#include <QFrame>
#include <QTableView>

class QPlainTextEdit;

namespace cordon::ui {

class Badge;
class EventModel;
class Facts;
class Text;

/// An EventModel's rows. It pages back as the user scrolls, holds still under new rows, and
/// gives up its lesser columns when narrow.
class EventTable final : public QTableView {
public:
    enum class Scope { AllSandboxes, OneSandbox };

    EventTable(const char* name, const QString& accessibleName, EventModel& model, Scope scope);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void fitColumns();
    void holdPosition(int rowsAdded);

    EventModel& m_model;
    Scope m_scope;
};

/// One event in full.
class EventDetail final : public QFrame {
    Q_DECLARE_TR_FUNCTIONS(EventDetail)
public:
    /// `corner`, if any, sits beside the title, and `advice` above the facts.
    explicit EventDetail(QWidget* corner = nullptr, QWidget* advice = nullptr);

    void setEvent(const AuditEvent& event);
    void setBundle(const AuditEvent& newest, const Bundle& bundle);

private:
    void showRecord(const AuditEvent& event);

    qint64 m_seq = -1;
    Text* m_title;
    Badge* m_result;
    Text* m_explanation;
    Text* m_origin;
    Facts* m_facts;
    QPlainTextEdit* m_record;
};

} // namespace cordon::ui
