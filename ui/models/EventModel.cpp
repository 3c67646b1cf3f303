#include "ui/models/EventModel.h"

#include "ui/models/EngineState.h"

#include <QTimer>

#include <utility>

namespace cordon::ui {
namespace {

/// Bundling may turn a whole page into one row.
constexpr int minNewRows = 40;
constexpr int maxPagesAtOnce = 25;

Status cellOf(const AuditEvent& event, int column)
{
    switch (column) {
    case EventModel::TimeColumn:
        return {Wording::moment(event.time)};
    case EventModel::SandboxColumn:
        return {.word = event.sandbox, .tone = Token::Text};
    case EventModel::SourceColumn:
        return Wording::source(event);
    case EventModel::ActionColumn:
        return {Wording::action(event.action), Wording::actionIcon(event.action), Token::Text};
    case EventModel::TargetColumn:
        return {.word = Wording::target(event), .tone = Token::Text};
    default:
        return Wording::result(event);
    }
}

Status cellOf(const AuditEvent& newest, const Bundle& bundle, int column)
{
    switch (bundle.events > 1 ? column : -1) {
    case EventModel::SandboxColumn:
        return {.word = bundle.sandboxes.join(", "), .tone = Token::Text};
    case EventModel::ActionColumn:
        return {bundle.title(), "globe"};
    case EventModel::TargetColumn:
        return {bundle.target()};
    case EventModel::ResultColumn:
        return Wording::result({.status = "success"});
    default:
        return cellOf(newest, column);
    }
}

} // namespace

EventModel::EventModel(EngineState& engine, QObject* parent)
    : QAbstractTableModel{parent}, m_engine{engine}, m_flush{new QTimer{this}},
      m_search{engine.link()}
{
    m_flush->setSingleShot(true);
    m_flush->setInterval(std::chrono::milliseconds{100});
    connect(m_flush, &QTimer::timeout, this, &EventModel::flush);
    connect(&engine, &EngineState::recorded, this, &EventModel::queue);
    connect(&engine.link(), &EngineLink::cameUp, this, [this] {
        if (m_wanted)
            show(m_filter);
    });
}

void EventModel::show(const QJsonObject& filter)
{
    m_filter = filter;
    m_flush->setInterval(std::chrono::milliseconds{isSimple() ? 200 : 500});
    m_wanted = true;
    m_live = true;
    m_hasOlder = false;
    m_arrived.clear();
    m_overrun = false;
    beginResetModel();
    m_events.clear();
    m_bundles.clear();
    endResetModel();
    request(std::nullopt, minNewRows, maxPagesAtOnce);
    emit changed();
}

void EventModel::loadOlder()
{
    if (m_hasOlder && !m_loading && !m_events.isEmpty())
        request(m_bundles.last().oldestSeq, rowCount() + minNewRows, maxPagesAtOnce);
}

void EventModel::setBundling(bool bundling)
{
    m_bundling = bundling;
    show(m_filter);
}

int EventModel::eventCount() const
{
    int count = 0;
    for (const Bundle& bundle : m_bundles)
        count += bundle.events;
    return count;
}

bool EventModel::joins(const Bundle& first, const Bundle& second) const
{
    return m_bundling && first.isRoutine && second.isRoutine;
}

bool EventModel::isSimple() const
{
    return m_filter.size() == (m_filter.contains("sandbox") ? 1 : 0);
}

void EventModel::list(const QJsonObject& members,
                      const std::function<void(const Reply&, QList<AuditEvent>)>& take)
{
    QJsonObject query = m_filter;
    for (auto member = members.begin(); member != members.end(); ++member)
        query[member.key()] = member.value();
    query["newest_first"] = true;
    const auto done = [this, take, number = ++m_request](const Reply& reply) {
        if (number != m_request)
            return;
        QList<AuditEvent> page;
        for (const QJsonObject& event : objectsOf(reply.result["events"]))
            page.append(AuditEvent::from(event));
        take(reply, std::move(page));
    };
    m_search.cancel();
    if (query.contains("text"))
        m_search.start("audit.list", query, done);
    else
        m_engine.link().call("audit.list", query, this, done);
}

void EventModel::request(std::optional<qint64> before, int wantedRows, int pages)
{
    m_behind = m_behind || std::exchange(m_catchingUp, false);
    m_loading = m_engine.link().isUp();
    QJsonObject members{{"limit", pageRows}};
    if (before)
        members["before"] = *before;
    list(members, [=, this](const Reply& reply, const QList<AuditEvent>& page) {
        m_loading = false;
        if (reply.ok()) {
            m_head = before ? m_head : reply.result["head"].toInteger();
            m_hasOlder = reply.result["more"].toBool();
            appendOlder(page);
            if (m_hasOlder && !page.isEmpty() && pages > 1
                && rowCount() < std::min(wantedRows, maxRows))
                return request(page.last().seq, wantedRows, pages - 1);
        } else if (m_engine.link().isUp()) {
            m_live = false;
            emit failed(reply.error);
        }
        flush();
    });
}

void EventModel::requestNewer()
{
    m_behind = false;
    m_catchingUp = true;
    list({{"after", m_head}, {"limit", pageRows}},
         [this](const Reply& reply, QList<AuditEvent> page) {
             m_catchingUp = false;
             if (!reply.ok() || !m_live)
                 return;
             m_head = reply.result["head"].toInteger();
             std::ranges::reverse(page);
             takeNewer(page, reply.result["more"].toBool());
             if (m_behind)
                 m_flush->start();
         });
}

void EventModel::appendOlder(const QList<AuditEvent>& page)
{
    QList<AuditEvent> events;
    QList<Bundle> bundles;
    for (const AuditEvent& event : page) {
        const Bundle older = Bundle::of(event);
        if (QList<Bundle>& rows = bundles.isEmpty() ? m_bundles : bundles;
            !rows.isEmpty() && joins(rows.last(), older)) {
            rows.last().absorb(older);
        } else {
            events.append(event);
            bundles.append(older);
        }
    }
    if (rowCount() > 0)
        emit dataChanged(index(rowCount() - 1, 0), index(rowCount() - 1, ResultColumn));
    if (events.isEmpty())
        return;
    beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(events.size()) - 1);
    m_events.append(events);
    m_bundles.append(bundles);
    endInsertRows();
    if (rowCount() > maxRows) {
        m_live = false;
        m_arrived.clear();
        drop(0, rowCount() - maxRows);
    }
}

void EventModel::queue(const AuditEvent& event)
{
    const QString sandbox = std::as_const(m_filter)["sandbox"].toString();
    const bool matches =
        sandbox.isEmpty() || event.sandbox == sandbox || event.sandboxId == sandbox;
    if (!m_wanted || !m_live || !matches)
        return;
    if (!m_flush->isActive())
        m_flush->start();
    if (!isSimple()) {
        m_behind = true;
        return;
    }
    m_arrived.append(event);
    if (m_arrived.size() > maxRows) {
        m_arrived.removeFirst();
        m_overrun = true;
    }
}

void EventModel::flush()
{
    // A page that is on its way continues from the present last row.
    if (m_loading || m_catchingUp)
        return;
    if (m_behind && m_live && !isSimple())
        requestNewer();
    QList<AuditEvent> fresh = std::exchange(m_arrived, {});
    const qint64 newest = m_events.isEmpty() ? -1 : m_events.first().seq;
    fresh.removeIf([newest](const AuditEvent& event) { return event.seq <= newest; });
    takeNewer(fresh, std::exchange(m_overrun, false) && fresh.size() == maxRows);
}

void EventModel::takeNewer(const QList<AuditEvent>& fresh, bool afterGap)
{
    // The rows that are left must have no gap.
    if (afterGap) {
        m_hasOlder = true;
        if (rowCount() > 0)
            drop(0, rowCount());
    }
    prependNewer(fresh);
    if (rowCount() > maxRows) {
        m_hasOlder = true;
        drop(maxRows, rowCount() - maxRows);
    }
    emit changed();
}

void EventModel::prependNewer(const QList<AuditEvent>& fresh)
{
    QList<AuditEvent> events;
    QList<Bundle> bundles;
    for (const AuditEvent& event : fresh) {
        Bundle newer = Bundle::of(event);
        if (QList<Bundle>& rows = bundles.isEmpty() ? m_bundles : bundles;
            !rows.isEmpty() && joins(newer, rows.first())) {
            newer.absorb(rows.first());
            rows.first() = newer;
            (bundles.isEmpty() ? m_events : events).first() = event;
        } else {
            events.prepend(event);
            bundles.prepend(newer);
        }
    }
    if (rowCount() > 0 && !fresh.isEmpty())
        emit dataChanged(index(0, 0), index(0, ResultColumn));
    if (events.isEmpty())
        return;
    beginInsertRows({}, 0, static_cast<int>(events.size()) - 1);
    for (qsizetype at = events.size() - 1; at >= 0; --at) {
        m_events.prepend(std::move(events[at]));
        m_bundles.prepend(std::move(bundles[at]));
    }
    endInsertRows();
}

void EventModel::drop(int first, int count)
{
    beginRemoveRows({}, first, first + count - 1);
    m_events.remove(first, count);
    m_bundles.remove(first, count);
    endRemoveRows();
}

int EventModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_events.size());
}

int EventModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ResultColumn + 1;
}

QVariant EventModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const auto cell = [&] {
        return cellOf(m_events.at(index.row()), m_bundles.at(index.row()), index.column());
    };
    switch (role) {
    case Qt::DisplayRole:
        return cell().word;
    case Qt::ToolTipRole: {
        const Status status = cell();
        return plainToolTip(status.explanation.isEmpty() ? status.word : status.explanation);
    }
    case Qt::ForegroundRole:
        return color(cell().tone);
    case Qt::DecorationRole:
        if (index.column() == ActionColumn)
            return icon(cell().icon, Token::Muted);
        if (index.column() == ResultColumn || index.column() == SourceColumn)
            return icon(cell().icon, cell().tone);
        return {};
    case Qt::FontRole:
        return index.column() == TargetColumn ? fontFor(Type::Code) : QVariant{};
    default:
        return {};
    }
}

QVariant EventModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Time"),   tr("Sandbox"), tr("Source"),
                       tr("Action"), tr("Target"),  tr("Result")}
        .value(section);
}

} // namespace cordon::ui
