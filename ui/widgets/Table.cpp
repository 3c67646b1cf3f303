#include "ui/widgets/Table.h"

#include "ui/widgets/Parts.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QScrollBar>

namespace cordon::ui {

void styleTable(QTableView& table, const char* name, const QString& accessibleName)
{
    table.setObjectName(name);
    table.setAccessibleName(accessibleName);
    table.setProperty("look", "bare");
    table.setShowGrid(false);
    table.setWordWrap(false);
    table.setTextElideMode(Qt::ElideMiddle);
    table.setTabKeyNavigation(false);
    table.setSelectionBehavior(QTableView::SelectRows);
    table.setSelectionMode(QTableView::SingleSelection);
    table.setVerticalScrollMode(QTableView::ScrollPerItem);
    table.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table.verticalHeader()->hide();
    table.verticalHeader()->setDefaultSectionSize(controlHeight());
    QHeaderView* header = table.horizontalHeader();
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setDefaultSectionSize(48);
    header->setSectionsClickable(false);
    header->setHighlightSections(false);
    header->setSectionResizeMode(QHeaderView::Fixed);
}

class Table::Model final : public QAbstractTableModel {
public:
    Model(QList<Column> given, QObject* parent)
        : QAbstractTableModel{parent}, columns{std::move(given)}
    {
    }

    void replace(const QList<TableRow>& next)
    {
        if (std::ranges::equal(rows, next, {}, &TableRow::id, &TableRow::id)) {
            rows = next;
            emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
            return;
        }
        beginResetModel();
        rows = next;
        endResetModel();
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(rows.size());
    }

    [[nodiscard]] int columnCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(columns.size());
    }

    [[nodiscard]] QVariant data(const QModelIndex& at, int role) const override
    {
        const Cell cell = rows.value(at.row()).cells.value(at.column());
        switch (role) {
        case Qt::DisplayRole:
            return shortened(cell.text, 500);
        case Qt::ToolTipRole:
            return cell.text.isEmpty() ? QVariant{} : plainToolTip(cell.text);
        case Qt::ForegroundRole:
            return color(cell.tone);
        case Qt::DecorationRole:
            return cell.icon.isEmpty()
                       ? QVariant{}
                       : icon(cell.icon, cell.tone == Token::Text ? Token::Muted : cell.tone);
        case Qt::FontRole:
            return fontFor(cell.type);
        case Qt::TextAlignmentRole:
            return alignmentOf(at.column());
        default:
            return {};
        }
    }

    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation,
                                      int role) const override
    {
        if (orientation == Qt::Horizontal && role == Qt::TextAlignmentRole)
            return alignmentOf(section);
        return orientation == Qt::Horizontal && role == Qt::DisplayRole
                   ? columns.value(section).title
                   : QVariant{};
    }

    QList<Column> columns;
    QList<TableRow> rows;

private:
    [[nodiscard]] QVariant alignmentOf(int section) const
    {
        const Column::Kind kind = columns.value(section).kind;
        const bool number = kind == Column::Number || kind == Column::OptionalNumber;
        return (Qt::AlignVCenter | (number ? Qt::AlignRight : Qt::AlignLeft)).toInt();
    }
};

Table::Table(const char* name, const QString& accessibleName, QList<Column> columns)
    : m_model{new Model{std::move(columns), this}}
{
    setModel(m_model);
    styleTable(*this, name, accessibleName);
    for (int field = 0; field < m_model->columns.size(); ++field) {
        if (m_model->columns[field].kind == Column::Wide)
            horizontalHeader()->setSectionResizeMode(field, QHeaderView::Stretch);
    }
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &Table::changed);
    connect(this, &Table::doubleClicked, this,
            [this](const QModelIndex& at) { emit chosen(rows().at(at.row()).record); });
}

const QList<TableRow>& Table::rows() const
{
    return m_model->rows;
}

void Table::setRows(const QList<TableRow>& rows)
{
    if (rows == m_model->rows)
        return;
    const QString kept =
        selectionModel()->hasSelection() ? m_model->rows.value(currentIndex().row()).id : QString{};
    const int scrolled = verticalScrollBar()->value();
    m_model->replace(rows);
    if (const auto found = std::ranges::find(rows, kept, &TableRow::id); found != rows.end())
        selectRow(static_cast<int>(found - rows.begin()));
    verticalScrollBar()->setValue(scrolled);
    fitColumns();
    if (m_mostRows > 0)
        growTo(m_mostRows);
    emit changed();
}

QJsonObject Table::selected() const
{
    const QModelIndexList cells = selectionModel()->selectedIndexes();
    return cells.isEmpty() ? QJsonObject{} : rows().value(cells.first().row()).record;
}

void Table::growTo(int rows)
{
    m_mostRows = rows;
    setFixedHeight((std::clamp(m_model->rowCount({}), 2, rows) + 1) * controlHeight() + 6);
}

void Table::enableWhileSelected(QWidget* control)
{
    control->setEnabled(false);
    connect(this, &Table::changed, control,
            [this, control] { control->setEnabled(!selected().isEmpty()); });
}

QWidget* Table::onCard(const QString& iconName, const QString& emptyText)
{
    QFrame* card =
        frame("card",
              column(0, {contentOrEmpty(*m_model, this, new EmptyState{iconName, emptyText})}), 2);
    if (m_mostRows > 0) {
        const auto follow = [this, card] {
            card->setFixedHeight(std::max(minimumHeight(), rows().isEmpty() ? 124 : 0) + 6);
        };
        connect(this, &Table::changed, card, follow);
        follow();
    }
    return card;
}

void Table::keyPressEvent(QKeyEvent* event)
{
    const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (enter && currentIndex().isValid())
        emit chosen(rows().at(currentIndex().row()).record);
    else
        QTableView::keyPressEvent(event);
}

void Table::resizeEvent(QResizeEvent* event)
{
    QTableView::resizeEvent(event);
    fitColumns();
}

void Table::fitColumns()
{
    const int letter = fontMetrics().averageCharWidth();
    const QList<Column>& columns = m_model->columns;
    const auto isOptional = [&](int field) { return columns[field].kind >= Column::Optional; };
    QList<int> widths;
    int spare = viewport()->width();
    for (int field = 0; field < columns.size(); ++field) {
        int wide = fontMetrics().horizontalAdvance(columns[field].title);
        for (const TableRow& line : rows().first(std::min<qsizetype>(rows().size(), 100))) {
            const Cell cell = line.cells.value(field);
            const int text = QFontMetrics{fontFor(cell.type)}.horizontalAdvance(cell.text.left(40));
            wide = std::max(wide, text + (cell.icon.isEmpty() ? 0 : 24));
        }
        widths.append(std::min(wide, (columns[field].kind == Column::Wide ? 22 : 36) * letter)
                      + 24);
        spare -= isOptional(field) ? 0 : widths.last();
    }
    for (int field = 0; field < columns.size(); ++field) {
        spare -= isOptional(field) ? widths[field] : 0;
        setColumnHidden(field, isOptional(field) && spare < 0);
        if (columns[field].kind != Column::Wide)
            setColumnWidth(field, widths[field]);
    }
}

} // namespace cordon::ui
