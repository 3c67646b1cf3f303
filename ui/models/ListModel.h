#pragma once

#include "ui/models/Wording.h"

#include <QAbstractListModel>
#include <QHash>

#include <algorithm>

namespace cordon::ui {

/// What a list shows of one record, on two lines.
struct Row {
    QString icon;
    Token tone = Token::Muted;
    QString title;
    Type titleType = Type::Strong;
    QString subtitle;
    /// At the end of the first line, in `tone`.
    QString status;
    /// At the end of the second line.
    QString note;
    Token noteTone = Token::Muted;
};

class RowModel : public QAbstractListModel {
public:
    [[nodiscard]] virtual Row rowAt(int row) const = 0;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
};

/// Records with an `id`, updated in place so that a view's selection survives.
template <typename Record>
class ListModel final : public RowModel {
public:
    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_records.size());
    }

    [[nodiscard]] Row rowAt(int row) const override { return rowOf(m_records.at(row)); }
    [[nodiscard]] const QList<Record>& records() const { return m_records; }

    /// -1 if there is none.
    [[nodiscard]] int rowWith(const QString& id) const
    {
        const auto found = std::ranges::find(m_records, id, &Record::id);
        return found == m_records.end() ? -1 : static_cast<int>(found - m_records.begin());
    }

    /// Null if there is none. Valid until the model next changes.
    [[nodiscard]] const Record* find(const QString& id) const
    {
        const int row = rowWith(id);
        return row < 0 ? nullptr : &m_records.at(row);
    }

    /// A new record goes last.
    void put(const Record& record) { put(record, rowCount()); }

    void put(const Record& record, int rowIfNew)
    {
        if (const int row = rowWith(record.id); row >= 0) {
            m_records[row] = record;
            emit dataChanged(index(row), index(row));
            return;
        }
        beginInsertRows({}, rowIfNew, rowIfNew);
        m_records.insert(rowIfNew, record);
        endInsertRows();
    }

    void remove(const QString& id)
    {
        if (const int row = rowWith(id); row >= 0) {
            beginRemoveRows({}, row, row);
            m_records.removeAt(row);
            endRemoveRows();
        }
    }

    void moveToTop(const QString& id)
    {
        if (const int row = rowWith(id); row > 0) {
            beginMoveRows({}, row, row, {}, 0);
            m_records.move(row, 0);
            endMoveRows();
        }
    }

    /// Those that stay keep their order, and new ones go last.
    void replaceAll(const QList<Record>& records)
    {
        QHash<QString, qsizetype> places;
        for (qsizetype at = 0; at < records.size(); ++at)
            places.insert(records[at].id, at);
        for (int row = rowCount() - 1; row >= 0; --row) {
            const auto place = places.constFind(m_records[row].id);
            if (place == places.cend()) {
                beginRemoveRows({}, row, row);
                m_records.removeAt(row);
                endRemoveRows();
            } else {
                m_records[row] = records[*place];
                places.erase(place);
            }
        }
        if (rowCount() > 0)
            emit dataChanged(index(0), index(rowCount() - 1));
        if (places.isEmpty())
            return;
        beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(places.size()) - 1);
        for (const Record& record : records) {
            if (places.remove(record.id))
                m_records.append(record);
        }
        endInsertRows();
    }

private:
    QList<Record> m_records;
};

} // namespace cordon::ui
