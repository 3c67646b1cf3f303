#pragma once

#include "ui/models/Wording.h"

#include <QJsonObject>
#include <QTableView>

namespace cordon::ui {

/// Whole rows, hairlines and no grid.
void styleTable(QTableView& table, const char* name, const QString& accessibleName);

struct Cell {
    /// Inert.
    QString text;
    Token tone = Token::Text;
    Type type = Type::Body;
    QString icon;

    [[nodiscard]] static Cell of(const Status& status)
    {
        return {status.word, status.tone, Type::Body, status.icon};
    }
    [[nodiscard]] static Cell code(const QString& words)
    {
        return {words, Token::Text, Type::Code};
    }
    [[nodiscard]] static Cell muted(const QString& words) { return {words, Token::Muted}; }
    bool operator==(const Cell&) const = default;
};

struct TableRow {
    /// Keeps the selection on it when the rows are replaced.
    QString id;
    QList<Cell> cells;
    /// What it was made from.
    QJsonObject record;

    bool operator==(const TableRow&) const = default;
};

/// Rows that are given whole each time. Giving the same again draws nothing.
class Table final : public QTableView {
    Q_OBJECT
public:
    struct Column {
        /// Wide ones share the spare room. When there is too little, optional ones go, from the
        /// end.
        enum Kind { Plain, Wide, Number, Optional, OptionalNumber };

        QString title;
        Kind kind = Plain;
    };

    Table(const char* name, const QString& accessibleName, QList<Column> columns);

    void setRows(const QList<TableRow>& rows);
    [[nodiscard]] const QList<TableRow>& rows() const;
    /// The record of the selected row. Empty if there is none.
    [[nodiscard]] QJsonObject selected() const;
    /// For a table in a page that scrolls: as high as its rows, up to so many.
    void growTo(int rows);
    void enableWhileSelected(QWidget* control);
    /// On a card, which says `emptyText` while there is no row.
    [[nodiscard]] QWidget* onCard(const QString& iconName, const QString& emptyText);

signals:
    /// The selection or the rows.
    void changed();
    /// By a double click or by Enter.
    void chosen(const QJsonObject& record);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    class Model;

    void fitColumns();

    Model* m_model;
    int m_mostRows = 0;
};

} // namespace cordon::ui
