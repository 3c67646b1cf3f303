#pragma once

#include "ui/client/Errand.h"
#include "ui/models/Bundle.h"

#include <QAbstractTableModel>

class QTimer;

namespace cordon::ui {

class EngineState;

/// A bounded stretch of the log, newest first. It follows the log until paging back pushes the
/// newest rows out. Routine traffic in a row shares one row, unless that is turned off.
class EventModel final : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Column {
        TimeColumn,
        SandboxColumn,
        SourceColumn,
        ActionColumn,
        TargetColumn,
        ResultColumn
    };
    static constexpr int pageRows = 200;
    static constexpr int maxRows = 2000;

    EventModel(EngineState& engine, QObject* parent);

    /// Shows the newest events that the filters of audit.list select.
    void show(const QJsonObject& filter);
    void loadOlder();
    void setBundling(bool bundling);

    [[nodiscard]] const QJsonObject& filter() const { return m_filter; }
    [[nodiscard]] bool isLive() const { return m_live; }
    [[nodiscard]] bool isLoading() const { return m_loading; }
    [[nodiscard]] bool hasOlder() const { return m_hasOlder; }
    /// Of each row, its newest event, and all that it stands for.
    [[nodiscard]] const QList<AuditEvent>& events() const { return m_events; }
    [[nodiscard]] const QList<Bundle>& bundles() const { return m_bundles; }
    [[nodiscard]] int eventCount() const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation,
                                      int role) const override;

signals:
    /// The rows, or what the accessors say, have settled after a change.
    void changed();
    void failed(const QString& error);

private:
    /// Goes on until the table has `wantedRows`, for at most `pages` pages.
    void request(std::optional<qint64> before, int wantedRows, int pages);
    void list(const QJsonObject& members,
              const std::function<void(const Reply&, QList<AuditEvent>)>& take);
    /// Whether the window can tell by itself which new events match. If not, it asks the engine.
    [[nodiscard]] bool isSimple() const;
    void requestNewer();
    [[nodiscard]] bool joins(const Bundle& first, const Bundle& second) const;
    /// `fresh` has the oldest first.
    void takeNewer(const QList<AuditEvent>& fresh, bool afterGap);
    void prependNewer(const QList<AuditEvent>& fresh);
    void appendOlder(const QList<AuditEvent>& page);
    void queue(const AuditEvent& event);
    void flush();
    void drop(int first, int count);

    EngineState& m_engine;
    QTimer* m_flush;
    QJsonObject m_filter;
    /// For a search, which may read the whole log.
    Errand m_search;
    /// How far the engine has looked for events that match.
    qint64 m_head = 0;
    QList<AuditEvent> m_events;
    QList<Bundle> m_bundles;
    /// Oldest first. A burst enters the table as one change.
    QList<AuditEvent> m_arrived;
    /// Tells the reply that is awaited from those overtaken.
    int m_request = 0;
    bool m_wanted = false;
    /// The log has grown since the engine was last asked for newer events.
    bool m_behind = false;
    bool m_catchingUp = false;
    bool m_loading = false;
    bool m_live = true;
    bool m_bundling = true;
    /// Some of what arrived was dropped.
    bool m_overrun = false;
    bool m_hasOlder = false;
};

} // namespace cordon::ui
